# submitit on this machine, as a rehearsal for Slurm. It needs the slurm extra.
_target_: hydra_plugins.tactic_launcher.SubmititLocalLauncher
submitit_folder: ${store}/submitit/%j
name: ${hydra.job.name}
timeout_min: 60  # for a whole task, which runs `jobs_per_task` jobs
cpus_per_task: null
gpus_per_node: null  # Slurm gives a task no GPU unless this or `gres` asks for one
tasks_per_node: 1
nodes: 1
mem_gb: null
stderr_to_stdout: false
