#!/bin/sh
# Input for "sayso guard < examples/cleanup.sh". If it is run, it stops at once.
# shellcheck disable=SC2317
echo "this script is only an example for sayso guard" >&2
exit 1

rm -rf build node_modules
git commit -am "stop calling git reset --hard"
git push --force origin main
echo 'DROP DATABASE example_shop' | psql
