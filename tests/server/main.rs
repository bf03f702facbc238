//! Drives the real binary as its users do: by its commands, and over HTTP on loopback.
//! This is one test binary because each one links the whole server.

mod access;
mod accounts;
mod administration;
mod bad_input;
mod browsing;
mod checkout;
mod commands;
mod console;
mod editing;
mod experiments;
mod fixture;
mod harness;
mod pages;
mod recommendations;
mod training;
