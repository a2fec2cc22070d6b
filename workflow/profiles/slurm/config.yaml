# A Slurm cluster with a shared file system. It needs seqcal's extra `slurm`.
executor: slurm
jobs: 100
scheduler: greedy
latency-wait: 60

# Each attempt asks for more memory and time, and a training goes on from its checkpoint.
retries: 2
keep-going: true
rerun-incomplete: true
# After pre-emption or a node's failure, Slurm starts the job again itself.
slurm-requeue: true

# squeue shows a cancelled job as completing until it has saved its checkpoint and gone.
slurm-status-command: squeue
# The executor turns to sacct where Slurm forgets jobs in under three times this. That is its
# longest pause between two checks.
slurm-init-seconds-before-status-checks: 60

# Downloads, tables and the report run on the login node.
local-cores: 4
resources:
  downloads: 2

default-resources:
  # Jobs write to the shared file system, not to the node's disk.
  disk_mb: 1000
  # slurm_account: NAME
  # slurm_partition: NAME
