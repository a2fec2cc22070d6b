# Every rule whose work grows with the samples. The networks are small, so that they hide nothing.
name: scaling
benchmarks:
  words:
    data:
      train: {use: synth90k, split: train}
      validation: {use: render, name: validation, count: 1400, fonts: [DejaVuSerif]}
      test:
        - {use: render, name: easy, count: 450, difficulty: 0.3, fonts: [DejaVuSans]}
        - {use: render, name: hard, count: 450, fonts: [DejaVuSerif]}
    models:
      small-attention: {channels: 8, hidden: 16, dropout: 0.1}
      small-ctc: {channels: 8, hidden: 16, skip: [nll, casls, pssr-random]}
    base: {samples: 4000}
    finetune: {samples: 1200}
    methods:
      nll: {seeds: 2}
      casls: {alpha: 0.05}
      pssr: {alpha: 0.5}
      pssr-random: {alpha: 0.5}
    mining:
      language_model: {width: 32, layers: 1, training: {samples: 8000}}
    corruptions: [spatter]
    analyses:
      severity: {levels: [5], methods: [nll]}
      uncertainty: {methods: [nll], passes: 2}
      confusions: true
      perplexity: true
      mix: {easy: easy, hard: hard}
      published: english
