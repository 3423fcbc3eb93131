# shellcheck shell=bash disable=SC2034
# How jobs launch. The option --cmd replaces both of these. utils/ is clairvoix's own folder.
job_cmd="utils/run.py"   # --nj jobs at a time, one thread each
train_cmd="utils/run.py" # one job, with all its cores or a GPU

# On Slurm:
# job_cmd="utils/slurm.py --mem 4G -p PARTITION"
# train_cmd="utils/slurm.py --mem 16G --num-threads 8 --gpu 1 -p PARTITION"
