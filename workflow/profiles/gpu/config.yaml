# A workstation: one job on each card that CUDA_VISIBLE_DEVICES leaves visible.
__use_yte__: true
__definitions__:
  - import torch

cores: all
resources:
  # With no card, this still asks for CUDA, and the run stops with that error.
  gpu: ?max(torch.cuda.device_count(), 1)
  downloads: 4
keep-going: true
rerun-incomplete: true
scheduler: greedy
