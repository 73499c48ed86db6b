# What each key of a Secret holds, for whoever has to make that Secret. Key files and the user's variables are not here.
CLIENT_TO_AM_TOKEN_KEY: A random UUID, with which clients log in to MR3's DAGAppMaster
MR3_SHARED_SESSION_ID: 8 random hexadecimal digits
ATS_SECRET_KEY: A random UUID, for Timeline Server
METASTORE_DB_PASSWORD: The password of metastore.userName
LDAP_BIND_PASSWORD: The password of hive.ldap.bindUser
HADOOP_CREDSTORE_PASSWORD: The password of the stores in secret.ssl, with no blanks, quotes or \*?[
GF_SECURITY_ADMIN_PASSWORD: The password of Grafana's admin
GF_SECURITY_SECRET_KEY: A long random text, with which Grafana encrypts
SUPERSET_ADMIN_PASSWORD: The password of Superset's admin
SUPERSET_SECRET_KEY: A long random text, with which Superset encrypts
htpasswd: The gateway's logins, as `htpasswd -ns admin` prints one
RANGER_DB_ROOT_PASSWORD: The password of ranger.dbRootUser. No password of Ranger's may have blanks, quotes or \*?[
RANGER_DB_PASSWORD: The password of Ranger's own user in its database
RANGER_ADMIN_PASSWORD: The password of Ranger's admin, of 8 or more characters with both cases and a digit
RANGER_TAGSYNC_PASSWORD: Another such password, for the user rangertagsync
RANGER_USERSYNC_PASSWORD: Another such password, for the user rangerusersync
RANGER_KEYADMIN_PASSWORD: Another such password, for the user keyadmin
RANGER_UNIX_PASSWORD: Another such password, for the container's user ranger
