#!/bin/bash
echo ready >/etc/motd
