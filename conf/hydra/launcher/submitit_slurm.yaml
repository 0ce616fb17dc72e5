# A Slurm array, with submitit's names for the settings. It needs the slurm extra.
_target_: hydra_plugins.tactic_launcher.SubmititSlurmLauncher
submitit_folder: ${store}/submitit/%j
name: ${hydra.job.name}
timeout_min: 60  # for a whole task, which runs `jobs_per_task` jobs
max_num_timeout: 0  # how often a task that passes its limit is queued again
signal_delay_s: 120
partition: null
account: null
qos: null
constraint: null
exclude: null
comment: null
cpus_per_task: null
gpus_per_node: null  # Slurm gives a task no GPU unless this or `gres` asks for one
gres: null
gpus_per_task: null
cpus_per_gpu: null
tasks_per_node: 1
nodes: 1
mem_gb: null
mem_per_cpu: null
mem_per_gpu: null
array_parallelism: 256
stderr_to_stdout: false
setup: null  # shell commands that each task runs first
additional_parameters: {}
