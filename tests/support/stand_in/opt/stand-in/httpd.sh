#!/bin/sh
# Debian's httpd has two modules built in, and refuses to load them again.
sed -E '/^LoadModule (unixd|log_config)_module /d' /usr/local/apache2/conf/httpd.conf >/tmp/httpd.conf
exec /usr/sbin/apache2 -DFOREGROUND -f /tmp/httpd.conf
