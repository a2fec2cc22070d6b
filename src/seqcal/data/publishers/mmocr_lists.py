"""Reads the JSON lists in which MMOCR publishes corrected labels and subsets."""

from pathlib import Path, PurePosixPath

from pydantic import BaseModel, TypeAdapter

from seqcal.data.publishers.annotations import image_name, read_json


class Instance(BaseModel):
    text: str


class Item(BaseModel):
    img_path: str
    instances: tuple[Instance]


class Listing(BaseModel):
    data_list: list[Item]


def read_list(path: Path) -> dict[str, str]:
    """Labels by file name. The folders in the list are MMOCR's own, so they are dropped."""
    labels = {}
    for number, item in enumerate(read_json(path, TypeAdapter(Listing)).data_list):
        image = image_name(item.img_path, f"{path}, at data_list.{number}")
        labels[PurePosixPath(image).name] = item.instances[0].text
    return labels
