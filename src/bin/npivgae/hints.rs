//! Error messages with advice that names the command line's flags.

use npivgae::Error;
use npivgae::error::ImportError;

/// The message of `error`, followed by the flag or command that resolves it, if there is one.
pub fn format_error(error: &Error) -> String {
    match get_hint(error) {
        Some(hint) => format!("{error}. {hint}"),
        None => error.to_string(),
    }
}

fn get_hint(error: &Error) -> Option<&'static str> {
    Some(match error {
        Error::Import(ImportError::MultipleGraphs { .. }) => {
            "Use --read-as FILE=nodes or --read-as FILE=skip for the other file"
        }
        Error::Import(ImportError::NoEdgeList { .. }) => "Or use --read-as FILE=edges",
        Error::Import(ImportError::UnknownTable { .. } | ImportError::UnknownColumn { .. }) => {
            "To list the tables and columns, run npivgae inspect without that option"
        }
        Error::OutputConflict { .. } => "Move them, or choose another --out",
        Error::SaveBudget { .. } => "Or free more memory, or raise --max-memory",
        Error::ClassCount { .. } => "Set it with --role COLUMN=label",
        _ => return None,
    })
}
