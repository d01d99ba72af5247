#!/bin/sh
echo 10.0.0.1 cache-1.example.com >>/etc/hosts
echo 10.0.0.2 cache-2.example.com >>/etc/hosts
echo 10.0.0.3 cache-3.example.com >>/etc/hosts
echo 10.0.0.4 cache-4.example.com >>/etc/hosts
echo 10.0.0.5 cache-5.example.com >>/etc/hosts
echo 10.0.0.6 cache-6.example.com >>/etc/hosts
echo 10.0.0.7 cache-7.example.com >>/etc/hosts
echo 10.0.0.8 cache-8.example.com >>/etc/hosts
echo 10.0.0.9 cache-9.example.com >>/etc/hosts
echo 10.0.0.10 cache-10.example.com >>/etc/hosts
echo 10.0.0.11 cache-11.example.com >>/etc/hosts
# Größe
