#!/bin/bash
echo café >/etc/motd
