#!/bin/bash
set -e
bash /etc/oke/oke-install.sh --apiserver-endpoint <ud:host> <ud:arguments|sh>
