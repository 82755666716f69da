//! Shell completions and the manual page, both from the definitions of the arguments.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::Command;
use crate::report;

pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "lattisig", &mut script);
    report::print(&script)
}

/// One page, with a section for each subcommand.
pub fn manual() -> Result<()> {
    let mut command = Command::command().disable_help_subcommand(true);
    command.build();
    let (whole, mut page) = (Man::new(command.clone()), Vec::new());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    for subcommand in command.get_subcommands() {
        let (part, mut text) = (Man::new(subcommand.clone()), Vec::new());
        part.render_description_section(&mut text)?;
        part.render_synopsis_section(&mut text)?;
        part.render_options_section(&mut text)?;
        let text = String::from_utf8(text)?.replace(".SH ", ".SS ");
        page.extend(format!(".SH \"LATTISIG {}\"\n{text}", subcommand.get_name().to_uppercase()).bytes());
    }
    whole.render_extra_section(&mut page)?;
    report::print(&page)
}
