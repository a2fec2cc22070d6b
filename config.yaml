# "quick": a synthetic demonstration that runs offline, on a CPU, in minutes.
# Every key is explained in config/README.md.
name: quick

benchmarks:
  rendered:
    data:
      train:
        - use: render
          name: rendered-train
          # Few, so that the models see each many times and grow overconfident.
          count: 11000
          difficulty: 0.45
          fonts: [
            DejaVuSans, DejaVuSans-Bold, DejaVuSans-Oblique, DejaVuSans-BoldOblique,
            DejaVuSansMono, DejaVuSansMono-Bold, DejaVuSerif, DejaVuSerif-Bold, DejaVuSerif-Italic,
            Roboto-Light, Roboto-Regular, Roboto-Medium, Roboto-Bold, Roboto-Black, Roboto-Italic,
            Roboto-BoldItalic, STIXGeneral, STIXGeneralBol, STIXGeneralItalic, STIXGeneralBolIta,
          ]
      # Other typefaces and a harsher camera: on data like its own, a model is already calibrated.
      validation:
        - use: render
          name: rendered-validation
          count: 1400
          difficulty: 0.85
          fonts: &unseen [
            SourceSansPro-Regular, SourceSansPro-Semibold, SourceSansPro-Bold, SourceSansPro-Black,
            SourceSansPro-SemiboldIt, SourceSerifPro-Regular, SourceSerifPro-Bold,
            SourceSerifPro-BoldIt, cmss10, cmb10, cmtt10,
          ]
      test:
        - {use: render, name: rendered-easy, count: 450, difficulty: 0.7, fonts: *unseen}
        - {use: render, name: rendered-hard, count: 450, difficulty: 1.0, fonts: *unseen}

    models:
      small-attention: {channels: 24}
      small-ctc:
        channels: 24
        skip: [bs, fl, mdca, gls, casls, ls, er, mbls]
    base: {samples: 116000, batch_size: 32, learning_rate: 0.004}
    finetune: {samples: 2400, batch_size: 32, learning_rate: 0.0005}

    methods:
      nll: {seeds: 2}
      bs:
      ls: {alpha: 0.01}
      fl: {gamma: 1}
      er: {beta: 0.1}
      mbls: {weight: 0.01}
      mdca: {beta: 5, gamma: 1}
      gls:
      casls: {alpha: 0.1}
      pssr: {alpha: [0.2, 0.5, 1.0]}
    mining:
      language_model: {width: 64, layers: 2, training: {samples: 40000, batch_size: 128}}

    corruptions: [speckle_noise, gaussian_blur, spatter, saturate]
    analyses:
      severity: {levels: [1, 5], methods: [nll, pssr]}
      uncertainty: {methods: [nll]}
      confusions: true
      perplexity: true
      mix: {easy: rendered-easy, hard: rendered-hard}
      published: english
