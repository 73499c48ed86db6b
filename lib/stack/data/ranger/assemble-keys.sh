# Ranger's image wants its key files and install.properties, passwords included, in one folder. This makes that folder
# from the settings, the key files and the environment.
set -eu
shopt -s nullglob
settings=$1 key_files=$2 folder=$3

for file in "$key_files"/* "$settings/install.properties" "$settings/solr.in.sh"; do
    cat "$file" >"$folder/${file##*/}"
done

# Ranger's setup expands these unquoted.
add_password() {
    local property=$1 variable=$2
    case ${!variable-} in
    *[[:space:]\"\'\`\\*?[]*)
        echo "$variable may not hold blanks, line ends, quotes or \\*?[; change it in its Secret" >&2
        exit 1
        ;;
    esac
    printf '%s=%s\n' "$property" "${!variable-}" >>"$folder/install.properties"
}
add_password db_root_password RANGER_DB_ROOT_PASSWORD
add_password db_password RANGER_DB_PASSWORD
add_password rangerAdmin_password RANGER_ADMIN_PASSWORD
add_password rangerTagsync_password RANGER_TAGSYNC_PASSWORD
add_password rangerUsersync_password RANGER_USERSYNC_PASSWORD
add_password keyadmin_password RANGER_KEYADMIN_PASSWORD
add_password unix_user_pwd RANGER_UNIX_PASSWORD
add_password javax_net_ssl_keyStorePassword HADOOP_CREDSTORE_PASSWORD
#if !rangerCa.store
add_password javax_net_ssl_trustStorePassword HADOOP_CREDSTORE_PASSWORD
#end
