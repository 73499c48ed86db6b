# What every Hive and Spark container gets in its environment, when it has no env-secret.sh.
#if plainSecrets
#each secretVariables
#include parts/secret-variable.yaml secret=env-secret name=<<item.key>>
#end
#end
