#!/bin/bash
# Usage: isolate.sh FOLDER HIERARCHIES COMMAND...
# Process 1 of the node's new namespaces. It cuts them off from the machine, lays out their network, and runs COMMAND.
# daemons.py explains the addresses, which come in variables.
set -euo pipefail
folder=$1 hierarchies=$2
shift 2

# Of the machine's files, only FOLDER can be written.
mount --bind "$folder" "$folder"
mount -o remount,bind,ro /
for place in /run /var/lib /var/log /srv; do
    mount -t tmpfs -o mode=755 tmpfs $place
done
hostname node
printf '127.0.0.1 localhost\n%s node\n' "$NODE_ADDRESS" >/run/hosts
touch /run/resolv.conf
mount --bind /run/hosts /etc/hosts
[ ! -e /etc/resolv.conf ] || mount --bind /run/resolv.conf /etc/resolv.conf

# Mounted again in a cgroup namespace, each hierarchy shows only the node's own part.
umount --recursive --lazy /sys
mount -t sysfs -o ro sysfs /sys
mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
for controllers in $hierarchies; do
    mkdir "/sys/fs/cgroup/$controllers"
    mount -t cgroup -o "$controllers" cgroup "/sys/fs/cgroup/$controllers"
done

# Only the network's sysctls belong to a namespace. The kubelet insists on six others, so it is shown plain files.
for place in /proc/sys/*; do
    [ "$place" = /proc/sys/net ] || mount --bind -o ro "$place" "$place"
done
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    file=$(mktemp /run/sysctl.XXXXXX)
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
done
mount --make-rshared /

# There is no default route. A bridge without an address of its own would change it as Pods come and go.
ip link set lo up
ip link add pods address 02:00:00:00:00:01 type bridge
ip address add "$NODE_ADDRESS/24" dev pods
ip route add local "$OUTSIDE_ADDRESS" dev lo src 127.0.0.1
ip link set pods up
ip route add "$SERVICE_RANGE" dev pods
for setting in ipv4/ip_forward ipv4/conf/all/route_localnet bridge/bridge-nf-call-iptables; do
    echo 1 >/proc/sys/net/$setting
done
nft -f - <<END
table ip outside {
    chain from_pods { type nat hook prerouting priority -90; ip daddr $OUTSIDE_ADDRESS dnat to 127.0.0.1; }
    chain from_tests { type nat hook output priority -90; ip daddr $OUTSIDE_ADDRESS dnat to 127.0.0.1; }
    chain as_local { type nat hook input priority 100; ip daddr 127.0.0.1 snat to 127.0.0.1; }
}
END

# This shell stays, since process 1 must collect the exit status of orphans.
cd "$folder"
"$@" &
wait $!
