#!/bin/bash
printf %s "<ud:token>" >/etc/agent-token
