# As few jobs as reach the report, with a training that lasts long enough to be cancelled.
name: small
device: cpu
checkpoint_seconds: 0.5
benchmarks:
  words:
    data:
      train: {use: render, name: a, count: 100, fonts: [DejaVuSans]}
      validation: {use: render, name: b, count: 40, fonts: [DejaVuSerif]}
      test: {use: svt, split: test}
    models:
      small-ctc: {channels: 8, hidden: 8, dropout: 0.1}
    base: {samples: 3200, batch_size: 8}
    finetune: {samples: 8}
    methods: {}
