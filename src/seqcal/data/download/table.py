"""Every published file that seqcal's readers want.

Addresses and checksums are those that MMOCR, docTR, WeNet and CTW's site record. Readers name
these files and do not import them, so that mending an address prepares no store again.
"""

from seqcal.data.download.remote import Publication, RemoteFile

RRC = "https://rrc.cvc.uab.es/downloads/"
OMM = "https://download.openmmlab.com/mmocr/data/"
BCE = "https://dataset-bj.cdn.bcebos.com/"
VGG = "https://thor.robots.ox.ac.uk/~vgg/data/"
TC11 = "http://www.iapr-tc11.org/dataset/"
IIIT = "https://cvit.iiit.ac.in/images/Projects/SceneTextUnderstanding/"
OPENSLR = ("www.openslr.org", "openslr.elda.org", "openslr.magicdatatech.com")
FSDD_HOME = "https://github.com/Jakobovski/free-spoken-digit-dataset"
PORTAL = "https://rrc.cvc.uab.es, which may ask for an account"
RESEARCH = "research use; see the publisher's page"

SYNTH90K = Publication(
    "synth90k",
    "Synth90K",
    VGG + "text/",
    RESEARCH,
    "mnt/ramdisk/max/90kDICT32px",
    ("90kDICT32px", "mjsynth"),
)
SYNTHTEXT = Publication(
    "synthtext",
    "SynthText",
    "the torrent with the hash 2dba9518166cbd141534cbf381aa3e99a087e83c, as Oxford has withdrawn "
    "its link; the English bundle, data_lmdb_release.zip, serves instead",
    "https://www.robots.ox.ac.uk/~vgg/terms/dataset-group-2-access.html",
    "SynthText",
)
IIIT5K = Publication("iiit5k", "IIIT5K", "https://cvit.iiit.ac.in", RESEARCH, "IIIT5K")
SVT = Publication("svt", "SVT", TC11 + "SVT/", RESEARCH, "svt1")
IC03 = Publication("ic03", "ICDAR 2003", TC11 + "ICDAR2003_RobustReading/", RESEARCH)
IC13 = Publication("ic13", "ICDAR 2013 (Focused Scene Text, task 3)", PORTAL, RESEARCH)
IC15 = Publication("ic15", "ICDAR 2015 (Incidental Scene Text, task 3)", PORTAL, "CC BY 4.0")
SVTP = Publication("svtp", "SVTP", OMM + "svtp.zip", RESEARCH, "svtp")
CUTE80 = Publication(
    "cute80", "CUTE80", OMM + "mixture/ct80/", RESEARCH, aliases=("ct80", "CUTE80")
)
RCTW = Publication(
    "rctw",
    "RCTW-17",
    "https://rctw.vlrlab.net/dataset",
    "commercial use allowed",
    aliases=("RCTW",),
)
RECTS = Publication("rects", "ReCTS", "https://rrc.cvc.uab.es, with an account", RESEARCH, "ReCTS")
LSVT = Publication("lsvt", "LSVT", PORTAL, "non-commercial", aliases=("LSVT",))
ART = Publication("art", "ArT", PORTAL, "non-commercial", aliases=("ArT",))
CTW = Publication(
    "ctw",
    "CTW",
    "the form at https://cg.cs.tsinghua.edu.cn/dataset/form.html?dataset=ctw",
    "CC BY-NC-SA 4.0",
    aliases=("CTW",),
)
ENGLISH = Publication(
    "english",
    "The English LMDB bundle of deep-text-recognition-benchmark",
    "https://www.dropbox.com/sh/i39abvnefllx2si/AAAbAYRvxzRp3cIE5HzqUw3ra?dl=0",
    "those of the datasets in it, mostly research use",
    "data_lmdb_release",
)
FUDAN = Publication(
    "fudan",
    "Fudan's Chinese scene set: its folder 'scene', either as a zip or as fudan/scene",
    "https://drive.google.com/drive/folders/1J-3klWJasVJTL32FOKaFXZykKwN6Wni5",
    "those of RCTW, ReCTS, LSVT, ArT and CTW, so non-commercial",
    "scene",
    ("chinese",),
)
AISHELL = Publication(
    "aishell",
    "AISHELL-1",
    "https://www.openslr.org/33/",
    "Apache-2.0",
    "data_aishell",
    ("aishell1", "speech"),
)
FSDD = Publication(
    "fsdd",
    "Free Spoken Digit Dataset",
    FSDD_HOME,
    "CC BY-SA 4.0",
    "free-spoken-digit-dataset*",
    ("speech",),
)

CTW_SCENES = (
    (1_272_299_520, "afdc30eef35d5a01f916c86da89e6b5f"),
    (1_275_473_920, "7aa41410e2d1fe8b3c92caa8fcae979b"),
    (1_262_090_240, "07b9c1bd71c157d89b61f7312037df1b"),
    (1_125_027_840, "1b311e46b95ca9d266815a0956540446"),
    (1_185_894_400, "38d8a056e06aa4d1c2d7e40358875e89"),
    (1_189_355_520, "77e3843bc01caae0285507c1aa790d06"),
    (1_367_982_080, "dfefd748d122c9ce36bc5db6ae87e197"),
    (640_675_840, "c0c981400abae4fdacf854da9d72e578"),
    (550_133_760, "73a1c097cef9137a4e3a3e39db90039e"),
    (833_259_520, "0b491cdff64715d43d8993a14b777b38"),
    (1_216_839_680, "6964b01e9785b36a1507c7f99dd1c437"),
    (1_141_667_840, "184bd9bf6fa3b8f2ada0226a9a41a279"),
    (1_171_240_960, "a8971a573c60b9b1253e6062a01fa823"),
    (1_041_735_680, "3a5999c0e31f58e4d868138b68b170e1"),
    (422_932_480, "46714db3c02cf3a703b3521c7643dd76"),
    (768_378_880, "5bf91170402ee617de98868dad2e385b"),
    (1_328_138_240, "8d7104a4f2dfb52dc2431a8d9a43dd42"),
    (1_217_904_640, "1e235898b4406b8ec77fd4e9e76b4d01"),
    (1_194_854_400, "5ff3cbf81854b6244eedf75609c85c20"),
    (958_525_440, "0c5d6f63e42d69e9d4c63a69277dbeb5"),
    (1_116_098_560, "88d8935e1c5a393881c7c0929f8832da"),
    (1_213_788_160, "9fbe16c0771e22495d19760df925f8fa"),
    (1_400_238_080, "9cecefae1b64c73e231071b19c6e9623"),
    (731_238_400, "7a61ad27de1ade3f998e2460fb5fdfbb"),
    (562_882_560, "711d9702284ddc30efc8c2336e94e3af"),
    (483_768_320, "eaa32db7ef027a9220aeb45ff6b5290c"),
)


def _direct(publication: Publication, url: str, *checks: str, into: str = "") -> RemoteFile:
    return RemoteFile(publication, url.rpartition("/")[2], (url,), checks, into)


def _flat(publication: Publication, url: str, *checks: str) -> RemoteFile:
    """An archive whose members belong in a folder of its own name."""
    return _direct(publication, url, *checks, into=url.rpartition("/")[2].partition(".")[0])


def _ic03(part: str, sha256: str) -> RemoteFile:
    """Both parts are called scene.zip."""
    name = f"Trial{part}/scene.zip"
    return RemoteFile(IC03, name, (IC03.page + name,), (f"sha256:{sha256}",), f"SceneTrial{part}")


_FILES = (
    _direct(SYNTH90K, VGG + "text/mjsynth.tar.gz", "md5:7bf2b60ad935eaf64e5b606f782d68e5"),
    RemoteFile(
        SYNTHTEXT,
        "SynthText.zip",
        checks=("sha256:28ab030485ec8df3ed612c568dd71fb2793b9afbfa3a9d9c6e792aef33265bf1",),
    ),
    _direct(
        IIIT5K,
        IIIT + "IIIT5K-Word_V3.0.tar.gz",
        "sha256:7872c9efbec457eb23f3368855e7738f72ce10927f52a382deb4966ca0ffa38e",
    ),
    _direct(
        SVT,
        TC11 + "SVT/svt.zip",
        "sha256:63b3d55e6b6d1e036e2a844a20c034fe3af3c32e4d914d6e0c4a3cd43df3bebf",
    ),
    _ic03("Train", "9d86df514eb09dd693fb0b8c671ef54a0cfe02e803b1bbef9fc676061502eb94"),
    _ic03("Test", "dbc4b5fd5d04616b8464a1b42ea22db351ee22c2546dd15ac35611857ea111f8"),
    _flat(
        IC13,
        RRC + "Challenge2_Training_Task3_Images_GT.zip",
        "md5:6f0dbc823645968030878df7543f40a4",
    ),
    _flat(IC13, RRC + "Challenge2_Test_Task3_Images.zip", "md5:3206778eebb3a5c5cc15c249010bf77f"),
    _direct(IC13, RRC + "Challenge2_Test_Task3_GT.txt", "md5:2634060ed8fe6e7a4a9b8d68785835a1"),
    _flat(IC15, RRC + "ch4_training_word_images_gt.zip", "md5:600caf8c6a64a3dcf638839820edcca9"),
    # MMOCR records one md5 for both of these two, so neither is pinned.
    _flat(IC15, RRC + "ch4_test_word_images_gt.zip"),
    _direct(IC15, RRC + "Challenge4_Test_Task3_GT.txt"),
    _direct(
        IC15,
        OMM + "1.x/recog/icdar_2015/textrecog_test_1811.json",
        "md5:8d218ef1c37540ea959e22eeabc79ae4",
    ),
    _direct(SVTP, OMM + "svtp.zip", "md5:4232b46c81ba99eea6d057dcb06b8f75"),
    _flat(CUTE80, OMM + "mixture/ct80/timage.tar.gz", "md5:9f3b1fe0e76f1fdfc70de3a365603d5e"),
    _direct(CUTE80, OMM + "mixture/ct80/test_label.txt", "md5:f679dec62916d3268aff9cd81990d260"),
    _direct(
        CUTE80, OMM + "1.x/recog/ct80/textrecog_test.json", "md5:9c5c79d843b900325e7fd453b318cad9"
    ),
    RemoteFile(RCTW, "train_images.zip.001", into="train_images"),
    RemoteFile(RCTW, "train_images.zip.002", into="train_images"),
    RemoteFile(RCTW, "train_gts.zip", into="train_gts"),
    RemoteFile(RECTS, "ReCTS.zip"),
    _flat(LSVT, BCE + "lsvt/train_full_images_0.tar.gz"),
    _flat(LSVT, BCE + "lsvt/train_full_images_1.tar.gz"),
    _direct(LSVT, BCE + "lsvt/train_full_labels.json"),
    _flat(ART, BCE + "art/train_task2_images.tar.gz"),
    _direct(ART, BCE + "art/train_task2_labels.json"),
    RemoteFile(
        CTW,
        "ctw-annotations.tar.gz",
        checks=("size:93365081", "md5:569b8a869e8459240bff1971035d303a"),
    ),
    *(
        RemoteFile(
            CTW,
            f"images-trainval/ctw-trainval-{number:02d}-of-26.tar",
            checks=(f"size:{size}", f"md5:{md5}"),
            into="images-trainval",
        )
        for number, (size, md5) in enumerate(CTW_SCENES, start=1)
    ),
    RemoteFile(ENGLISH, "data_lmdb_release.zip"),
    RemoteFile(FUDAN, "fudan_scene.zip"),
    RemoteFile(
        AISHELL,
        "data_aishell.tgz",
        tuple(f"https://{host}/resources/33/data_aishell.tgz" for host in OPENSLR),
        ("size:15582913665", "md5:2f494334227864a8a8fec932999db9d8"),
        nested=True,
    ),
    RemoteFile(FSDD, "fsdd.zip", (f"{FSDD_HOME}/archive/26eb9aaf76e8.zip",)),
)
FILES = {file.path: file for file in _FILES}
