# The paper's English study at full scale. It needs GPUs, and days. docs/paper.md says which of
# these settings are the paper's and which are inferred.
#   snakemake --cores 16 --resources gpu=1 --configfile config/paper.yaml --config data_root=DIR
name: paper
seed: 1111
device: cuda
threads: 8

benchmarks:
  english:
    # The LMDB bundle of deep-text-recognition-benchmark, unpacked as english/ under data_root.
    data:
      train: {use: lmdb, path: english/training}
      validation: {use: lmdb, path: english/validation}
      test:
        use: lmdb
        path: english/evaluation
        datasets: [IIIT5k_3000, SVT, IC03_867, IC13_1015, IC15_2077, SVTP, CUTE80]
    end_token: false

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
    finetune:
      <<: *recipe
      samples: 960000  # 5,000 steps
      learning_rate: 0.1

    # A method without values is searched over the supplement's grid.
    methods:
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
      language_model:
        width: 512
        layers: 4
        training: {samples: 50000000, batch_size: 4096, learning_rate: 0.0001, clip: 20}

    corruptions: [speckle_noise, gaussian_blur, spatter, saturate]
    analyses:
      severity: {}
      confusions: true
      perplexity: true
      mix: {easy: IC03_867, hard: SVTP}
      published: english
