# The least that still trains twice, chooses and measures. Settings of 1e39 overflow at once.
name: shrunk
threads: 2
benchmarks:
  words:
    data:
      train: {use: render, name: a, count: 100, fonts: [DejaVuSans]}
      validation: {use: render, name: b, count: 60, fonts: [DejaVuSerif]}
      test: {use: folder, path: photos}
    models:
      small-ctc: {channels: 8, hidden: 8, dropout: 0.1}
    base: {samples: 800, batch_size: 16}
    finetune: {samples: 32, batch_size: 16}
    methods:
      er: {beta: [0.1, 1.0e+39]}
      mbls: {weight: 1.0e+39, margin: 0, seeds: 2}
    analyses: {uncertainty: {passes: 2}}
