//! A settings file. Its values stand in for the defaults, so an option or the environment wins.

use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::Command;

/// Each key is the long name of an option that the environment can set too.
pub fn with_defaults_from(path: &Path, mut command: Command) -> Result<Command> {
    let text = reelgraph_import::read_text(path)?;
    // The parser's full message quotes the line, which may hold a password.
    let table: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        anyhow::anyhow!("{}, line {line}: {}", path.display(), error.message())
    })?;
    for (key, value) in table {
        let values = match value {
            toml::Value::Array(values) => values,
            value => vec![value],
        };
        let values: Vec<_> = values
            .iter()
            .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            .collect();
        let mut known = false;
        command = with_default(command, &key.replace('_', "-"), &values, &mut known)
            .with_context(|| format!("{}: {key} is not valid", path.display()))?;
        if !known {
            bail!("{}: there is no setting named {key}", path.display());
        }
    }
    Ok(command)
}

fn with_default(
    mut command: Command,
    name: &str,
    values: &[String],
    known: &mut bool,
) -> Result<Command> {
    let found = command
        .get_arguments()
        .find(|arg| arg.get_long() == Some(name) && arg.get_env().is_some())
        .cloned();
    if let Some(arg) = found.filter(|_| name != "config") {
        let trial = clap::Arg::new("value")
            .long(name.to_owned())
            .value_parser(arg.get_value_parser().clone());
        let trial = match arg.get_action() {
            clap::ArgAction::SetTrue => trial.value_parser(clap::value_parser!(bool)),
            clap::ArgAction::Append => trial.action(clap::ArgAction::Append),
            _ => trial,
        };
        let typed = values.iter().map(|value| format!("--{name}={value}"));
        if let Err(error) =
            Command::new("settings").no_binary_name(true).arg(trial).try_get_matches_from(typed)
        {
            bail!(
                "{}",
                error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ")
            );
        }
        *known = true;
        command = command.mut_arg(arg.get_id(), |arg| arg.default_values(values));
    }
    for subcommand in command.get_subcommands_mut() {
        *subcommand = with_default(subcommand.clone(), name, values, known)?;
    }
    Ok(command)
}
