# "quick": a synthetic demonstration that runs offline, on a CPU, in minutes.
# Every key is explained in config/README.md.
name: quick

benchmarks:
  rendered:
    data:
      train:
        - use: render
          name: rendered-train
          count: 200000
          difficulty: 0.6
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
          count: 3000
          difficulty: 1.0
          fonts: &unseen [
            SourceSansPro-Regular, SourceSansPro-Semibold, SourceSansPro-Bold, SourceSansPro-Black,
            SourceSansPro-SemiboldIt, SourceSerifPro-Regular, SourceSerifPro-Bold,
            SourceSerifPro-BoldIt, cmss10, cmb10, cmtt10,
          ]
      test:
        - {use: render, name: rendered-test, count: 2000, difficulty: 1.0, fonts: *unseen}

    models:
      small-attention:
      small-ctc:
    base: {samples: 200000, learning_rate: 0.004}
    finetune: {samples: 10000, learning_rate: 0.0005}

    methods:
      nll:
      ls: {alpha: 0.05}
      pssr: {alpha: [0.5, 1.0, 2.0]}
    mining:
      model: small-ctc
      language_model: {width: 64, layers: 2, training: {samples: 100000, batch_size: 128}}

    corruptions: [speckle_noise, gaussian_blur, spatter, saturate]
