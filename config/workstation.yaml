# Real English scene text, real speech and rendered Chinese, with models sized for two cores.
# What data_root lacks is downloaded, or listed before the run starts if it must be fetched by hand.
#   snakemake --cores 2 --configfile config/workstation.yaml --config data_root=DIR
name: workstation

benchmarks:
  # The paper's regime: four passes over rendered words that are cleaner than the real crops of
  # the test, which leaves a model overconfident.
  english:
    data:
      train:
        - &words
          use: render
          name: rendered
          count: 150000
          difficulty: 0.6
          # Debian 12's packages.
          install_fonts: >-
            sudo apt-get install fonts-adf-baskervald fonts-adf-gillius fonts-adf-universalis
            fonts-b612 fonts-bebas-neue fonts-cabin fonts-cantarell fonts-clear-sans fonts-comfortaa
            fonts-comic-neue fonts-crosextra-caladea fonts-crosextra-carlito fonts-dancingscript
            fonts-dosis fonts-ebgaramond fonts-jura fonts-kaushanscript fonts-lato
            fonts-league-spartan fonts-liberation2 fonts-linuxlibertine fonts-lobstertwo
            fonts-manrope fonts-oldstandard fonts-open-sans fonts-opendin fonts-paratype fonts-play
            fonts-quattrocento fonts-quicksand fonts-roadgeek fonts-roboto-slab fonts-sora
            fonts-urw-base35 fonts-vollkorn fonts-yanone-kaffeesatz
          fonts: [
            B612-Bold, B612-Regular, BaskervaldADFStd, BaskervaldADFStd-Heavy, BebasNeue-Bold,
            BebasNeue-Regular, C059-BdIta, C059-Bold, C059-Roman, Cabin-Bold, Cabin-Medium,
            Cabin-SemiBoldItalic, Caladea-Bold, Caladea-Regular, Cantarell-ExtraBold,
            Cantarell-Regular, Carlito-Bold, Carlito-BoldItalic, Carlito-Regular, ClearSans-Bold,
            ClearSans-Medium, Comfortaa-Bold, ComicNeue-Bold, ComicNeue-BoldItalic,
            DancingScript-Bold, DejaVuSans, DejaVuSans-Bold, DejaVuSansMono-Bold, DejaVuSerif,
            DejaVuSerif-Bold, Dosis-Bold, Dosis-Medium, EBGaramond08-Regular, EBGaramond12-Italic,
            GilliusADF-Bold, GilliusADF-BoldCond, GilliusADF-Regular, GilliusADFNo2-Bold,
            GilliusADFNo2-Regular, Jura-Bold, KaushanScript-Regular, Lato-Black, Lato-BlackItalic,
            Lato-Bold, Lato-Light, Lato-Regular, LeagueSpartan-Black, LeagueSpartan-Bold,
            LeagueSpartan-Medium, LeagueSpartan-Regular, LiberationMono-Bold, LiberationSans-Bold,
            LiberationSans-BoldItalic, LiberationSans-Italic, LiberationSans-Regular,
            LiberationSerif-Bold, LiberationSerif-BoldItalic, LiberationSerif-Italic,
            LiberationSerif-Regular, LinBiolinum_R, LinBiolinum_RB, LinLibertine_R, LinLibertine_RB,
            LobsterTwo-BoldItalic, LobsterTwo-Regular, Manrope-ExtraBold, Manrope-Medium,
            NimbusMonoPS-Bold, NimbusRoman-Bold, NimbusRoman-Regular, NimbusSans-Bold,
            NimbusSans-BoldItalic, NimbusSans-Regular, NimbusSansNarrow-Bold,
            NimbusSansNarrow-Regular, OSP-DIN, OldStandard-Bold, OldStandard-Regular, OpenSans-Bold,
            OpenSans-CondBold, OpenSans-ExtraBold, OpenSans-ExtraBoldItalic, OpenSans-Regular,
            OpenSans-Semibold, P052-Bold, P052-BoldItalic, P052-Roman, PTF75F, PTN57F, PTN77F,
            PTS55F, PTS75F, Play-Bold, Play-Regular, Quattrocento-Regular, Quicksand-Bold,
            Quicksand-Medium, RG2014C, RG2014D, RG2014EM, Roboto-Black, Roboto-Bold,
            Roboto-BoldItalic, Roboto-Light, Roboto-Medium, Roboto-Regular, RobotoSlab-Bold,
            RobotoSlab-Regular, Sora-ExtraBold, Sora-Regular, SourceSansPro-Black,
            SourceSansPro-Bold, SourceSansPro-Regular, SourceSansPro-SemiboldIt,
            SourceSerifPro-Black, SourceSerifPro-Semibold, URWBookman-Demi, URWBookman-Light,
            URWGothic-Book, URWGothic-Demi, URWGothic-DemiOblique, UniversalisADFStd-Bold,
            UniversalisADFStd-BoldCond, UniversalisADFStd-Regular, Vollkorn-Black, Vollkorn-Medium,
            YanoneKaffeesatz-Bold, YanoneKaffeesatz-Regular, Z003-MediumItalic,
          ]
      # The names are part of each crop's id, by which the check split is picked.
      validation: &validation
        - {use: iiit5k, split: train, name: IIIT5k}
        - {use: svt, split: train, name: SVT}
        - {use: ic03, split: train, name: IC03}
        - {use: ic15, split: train, name: IC15}
      test: &test
        - {use: iiit5k, split: test}
        - {use: svt, split: test}
        - {use: ic03, split: test}
        - {use: ic13, split: test}
        - {use: ic15, split: test}
        - {use: svtp}
        - {use: cute80}

    models:
      small-attention:
        methods:
          pssr-perception: &ablation {alpha: [0.1, 0.25, 0.5]}
          pssr-semantic: *ablation
          pssr-uniform: {alpha: [0.01, 0.02, 0.03]}
          pssr-random: *ablation
      small-ctc:
        skip: [bs, fl, mdca, gls, casls]
    base: &base {samples: 600000}
    finetune: &finetune {samples: 12800, learning_rate: 0.0006}
    seeds: 3

    # A method without values is searched over the supplement's grid.
    methods:
      nll:
      bs:
      ls:
      fl:
      er:
      mbls:
      mdca: {beta: [1, 10], gamma: [1, 2]}
      gls:
      casls:
      pssr: {alpha: [0.2, 0.3, 0.4, 0.6, 1.0, 1.5]}

    corruptions: &corruptions [speckle_noise, gaussian_blur, spatter, saturate]
    analyses:
      severity: {levels: [1, 3, 5], methods: [nll, pssr]}
      confusions: true
      perplexity: true
      mix: {easy: IC03_860, hard: SVTP}
      published: english
      uncertainty: {methods: [nll, pssr]}

  # The control for that regime: the same steps, on words as rough as photographs, each seen once.
  english-rough:
    data:
      train: {<<: *words, count: 600000, difficulty: 1.0}
      validation: *validation
      test: *test
    models: [small-attention, small-ctc]
    base: *base
    finetune: *finetune
    seeds: 3
    methods: [nll]
    corruptions: *corruptions

  # Real speech: three speakers train, a fourth validates, and two more test.
  digits:
    symbols: "0123456789"
    max_length: 8
    data:
      train: {use: digits, split: train, count: 5000}
      validation: {use: digits, split: validation, count: 1600}
      test: {use: digits, split: test, count: 500}
    models:
      u2-tfm: &u2 {size: reduced, rate: 8000}
      u2-ctc: {<<: *u2, skip: [bs, fl, mdca, gls, casls]}
    base: {samples: 60000, batch_size: 32, learning_rate: 0.004}
    finetune: {samples: 2400, batch_size: 32, learning_rate: 0.0005}
    methods:
      nll:
      bs:
      ls: {alpha: [0.01, 0.05]}
      fl: {gamma: [1, 2]}
      er: {beta: [0.1, 0.3]}
      mbls: {weight: 0.1}
      mdca: {beta: 5, gamma: 1}
      gls:
      casls: {alpha: 0.1}
      pssr: {alpha: [0.3, 1.0, 3.0]}
    mining: &small_mining
      language_model: {width: 64, layers: 2, training: {samples: 60000, batch_size: 128}}
    corruptions: [white_noise]
    analyses: {confusions: true, published: aishell1}

  # Rendered lines over 1,094 symbols. The test has other typefaces, and a harsher camera.
  chinese:
    language: chinese
    characters: 1000
    max_length: 12
    data:
      train: &lines
        use: render-chinese
        name: lines-train
        characters: 1000
        count: 60000
        difficulty: 0.4
        install_fonts: sudo apt-get install fonts-noto-cjk fonts-wqy-microhei fonts-wqy-zenhei
        fonts: [NotoSansCJK-Bold, NotoSerifCJK-Regular, wqy-microhei, wqy-zenhei]
      validation: &unseen_lines
        <<: *lines
        name: lines-validation
        count: 2000
        difficulty: 0.7
        fonts: [NotoSansCJK-Regular, NotoSerifCJK-Bold]
      test: {<<: *unseen_lines, name: lines-test}
    models:
      small-ctc: {width: 256, stride: 8, channels: 24}
    base: {samples: 280000, batch_size: 32, learning_rate: 0.004}
    finetune: {samples: 10000, batch_size: 32, learning_rate: 0.0003}
    methods:
      nll:
      ls: {alpha: [0.001, 0.01]}
      pssr: {alpha: [0.02, 0.1, 0.5]}
    mining: *small_mining
    analyses: {confusions: true, perplexity: true, published: chinese}
