//! Generates a flag for each field of one of the core's field tables.

use std::marker::PhantomData;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use npivgae::config::RUN_FIELDS;
use npivgae::settings::Field;

/// A field table, and its heading in `--help`.
pub trait FieldTable {
    const HEADING: &str;
    fn get_fields() -> &'static [Field];
}

pub struct RunFields;

impl FieldTable for RunFields {
    const HEADING: &str = "Settings";

    fn get_fields() -> &'static [Field] {
        &RUN_FIELDS
    }
}

/// The flags of the table `T`. Their values are unparsed strings, which the core validates.
pub struct FieldFlags<T>(ArgMatches, PhantomData<T>);

impl<T: FieldTable> FieldFlags<T> {
    /// The name and value of every field, including defaults.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        T::get_fields()
            .iter()
            .filter_map(|field| Some((field.name, self.0.get_one::<String>(field.name)?.as_str())))
    }

    /// The entries that are on the command line.
    pub fn explicit_entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries()
            .filter(|(name, _)| self.0.value_source(name) == Some(ValueSource::CommandLine))
    }

    pub fn get_explicit_value(&self, field_name: &str) -> Option<&str> {
        self.explicit_entries().find_map(|(name, value)| (name == field_name).then_some(value))
    }
}

impl<T: FieldTable> Args for FieldFlags<T> {
    fn augment_args(command: Command) -> Command {
        command.args_override_self(true).args(T::get_fields().iter().map(|field| {
            Arg::new(field.name)
                .long(field.name)
                .help(format!(
                    "{} Takes {}.",
                    field.help,
                    field.value_type.describe_accepted_values()
                ))
                .help_heading(T::HEADING)
                .default_value(&field.default)
                .allow_negative_numbers(true)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T> FromArgMatches for FieldFlags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
