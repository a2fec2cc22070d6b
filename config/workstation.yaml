# Trains on rendered words; validates and tests on real English scene text. Sized for two cores.
#   snakemake --cores 2 --configfile config/workstation.yaml --config data_root=DIR
name: workstation

benchmarks:
  english:
    data:
      train:
        - use: render
          name: rendered
          count: 900000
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
      validation:
        - {use: lmdb, path: english/validation, datasets: [IIIT5k, SVT, IC03, IC15]}
      test:
        - use: lmdb
          path: english/evaluation
          datasets: [IIIT5k_3000, SVT, IC03_860, IC13_1015, IC15_2077, SVTP, CUTE80]

    models:
      small-attention:
      small-ctc:
    base: {samples: 900000}
    finetune: {samples: 40000, learning_rate: 0.0003}

    methods:
      nll:
      ls:
      pssr: {alpha: [0.5, 1.0, 2.0, 4.0]}
    mining:
      model: small-ctc
      language_model: {width: 128, layers: 2, training: {samples: 300000, batch_size: 128}}

    corruptions: [speckle_noise, gaussian_blur, spatter, saturate]
