# The mapper. Its input is one line, which ends in the number of a shard.
set -e
read -r line
shard=${line##*[!0-9]}
mr3ctl() { LD_LIBRARY_PATH=<<bundle>>/lib <<bundle>>/bin/mr3ctl "$@" >&2; }
mr3ctl --version || exit <<cannotRun>>
[ -r "$HADOOP_CONF_DIR/core-site.xml" ] || unset HADOOP_CONF_DIR
# Without Kerberos there is no token, and the container may belong to another user than the job.
export HADOOP_USER_NAME="$mapreduce_job_user_name"
mr3ctl tpcds gen \
#each flags
    <<item>> \
#end
    --shard="$shard/<<shards>>"
