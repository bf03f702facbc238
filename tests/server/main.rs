//! Drives the real binary as its users do: by its commands, and over HTTP on loopback.
//! This is one test binary because each one links the whole server.

mod access;
mod accounts;
mod administration;
mod backups;
mod bad_input;
mod browsing;
mod caller;
mod checkout;
mod cluster;
mod commands;
mod console;
mod crowds;
mod damage;
mod editing;
mod endurance;
mod experiments;
mod fixture;
mod harness;
mod histories;
mod idempotency;
mod importing;
mod operating;
mod overrides;
mod pages;
mod reasons;
mod recommendations;
mod rights;
mod services;
mod traffic;
mod training;
mod young_store;
