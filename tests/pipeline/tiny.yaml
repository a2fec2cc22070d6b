# Every stage, in seconds. Too small to learn anything.
name: tiny
benchmarks:
  words:
    data:
      train: {use: render, name: a, count: 300, fonts: [DejaVuSans]}
      validation: {use: render, name: b, count: 80, fonts: [DejaVuSerif]}
      test:
        - {use: render, name: serif, count: 40, fonts: [DejaVuSerif]}
        - {use: render, name: mono, count: 30, fonts: [DejaVuSansMono]}
    models:
      small-attention: {channels: 8, hidden: 8, dropout: 0.1}
      small-ctc: {channels: 8, hidden: 8, skip: [nll, casls, pssr-random]}
    base: {samples: 256, batch_size: 16}
    finetune: {samples: 64, batch_size: 16}
    methods:
      nll: {seeds: 2}
      casls: {alpha: 0.05}
      pssr: {alpha: [0.5, 2]}
      pssr-random: {alpha: 1}
    mining:
      language_model: {width: 32, layers: 1, training: {samples: 128}}
    corruptions: [spatter]
    analyses:
      severity: {levels: [1, 5], methods: [nll]}
      uncertainty: {methods: [nll, pssr], passes: 3, corruptions: [spatter]}
      confusions: true
      perplexity: true
      mix: {easy: serif, hard: mono}
      published: english
