#!/bin/bash
echo "This node is replaced, never repaired." >/etc/motd
