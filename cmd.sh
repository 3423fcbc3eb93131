# shellcheck shell=bash disable=SC2034
# How jobs launch; see docs/clusters.md. The option --cmd replaces both of these.
# Any launcher with the command line of Kaldi's run.pl will do, such as "queue.pl --mem 4G".
job_cmd="utils/run.py"   # --nj jobs at a time, one thread each
train_cmd="utils/run.py" # one job, with all its cores or a GPU

# On Slurm, with the cluster's partition and account in conf/slurm.conf:
# job_cmd="utils/slurm.py --mem 4G"
# train_cmd="utils/slurm.py --mem 16G --num-threads 8 --gpu 1"
