# The paper's three benchmarks at full scale. It needs GPUs, and days. docs/paper.md says which of
# these settings are the paper's and which are inferred. What data_root lacks is downloaded, or
# listed before the run starts if it must be fetched by hand.
#   snakemake --profile workflow/profiles/gpu --configfile config/paper.yaml --config data_root=DIR
name: paper
seed: 1111
device: cuda
threads: 8
checkpoint_seconds: 900

benchmarks:
  english:
    data:
      train: [{use: synth90k, split: train}, {use: synthtext}]
      validation:
        - {use: iiit5k, split: train}
        - {use: svt, split: train}
        - {use: ic03, split: train}
        - {use: ic15, split: train}
      test:
        - {use: iiit5k, split: test}
        - {use: svt, split: test}
        - {use: ic03, split: test}
        - {use: ic13, split: test}
        - {use: ic15, split: test}
        - {use: svtp}
        - {use: cute80}
    end_token: false
    public_labels: true

    # To start from a published checkpoint instead of training, give a model its `weights`, as in
    #   trba: {weights: TPS-ResNet-BiLSTM-Attn.pth}
    models:
      trba:
      master:
        base: {samples: 170000000, batch_size: 192, learning_rate: 0.0004, warmup: 0.01}
      trbc: &ctc
        skip: [bs, fl, mdca, gls, casls]
      crnn: *ctc
    base: &recipe
      samples: 57600000  # 300,000 steps
      batch_size: 192
      optimizer: adadelta
      learning_rate: 1.0
      warmup: 0
      decay: none
      weight_decay: 0
    finetune: &finetune
      <<: *recipe
      samples: 960000  # 5,000 steps
      learning_rate: 0.1

    # A method without values is searched over the supplement's grid.
    methods: &methods
      nll:
      bs:
      ls:
      fl:
      er:
      mbls:
      mdca:
      gls:
      casls:
      pssr: {alpha: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.5, 2.0]}
      pssr-perception:
      pssr-semantic:
      pssr-uniform: {alpha: [0.01, 0.05, 0.1, 0.5]}
      pssr-random:
    seeds: 3
    mining:
      model: crnn
      language_model: &language_model
        width: 512
        layers: 4
        training: {samples: 50000000, batch_size: 4096, learning_rate: 0.0001, clip: 20}

    corruptions: [speckle_noise, gaussian_blur, spatter, saturate]
    analyses:
      severity: {}
      confusions: true
      perplexity: true
      mix: {easy: IC03_860, hard: SVTP}
      published: english
      uncertainty: &uncertainty {methods: [nll, pssr]}

  # RCTW, ReCTS, LSVT, ArT and CTW, as Fudan's benchmark crops and splits them.
  chinese:
    language: chinese
    data:
      train: {use: fudan, split: train}
      validation: {use: fudan, split: validation}
      test: {use: fudan, split: test}
    max_length: 40
    end_token: false
    public_labels: true
    models:
      trba: {width: 256}
      trbc: {<<: *ctc, width: 256}
    base: {<<: *recipe, samples: 19200000}  # 100,000 steps
    finetune: *finetune
    methods: *methods
    seeds: 3
    mining: &small_corpus
      language_model:
        <<: *language_model
        training: {samples: 5000000, batch_size: 512, learning_rate: 0.0002, clip: 20}
    analyses: {confusions: true, perplexity: true, published: chinese, uncertainty: *uncertainty}

  aishell1:
    language: chinese
    data:
      train: {use: aishell, split: train}
      validation: {use: aishell, split: validation}
      test: {use: aishell, split: test}
    max_length: 48
    end_token: false
    public_labels: true
    models:
      u2-tfm:
      u2-ctc: *ctc
    base: &wenet
      samples: 21600000  # 180 passes
      batch_size: 64
      learning_rate: 0.001
      warmup: 0.075
      weight_decay: 0
    finetune: {<<: *wenet, samples: 320000, learning_rate: 0.0001}
    methods: *methods
    seeds: 3
    mining: *small_corpus
    corruptions: [white_noise]
    analyses: {confusions: true, perplexity: true, published: aishell1, uncertainty: *uncertainty}
