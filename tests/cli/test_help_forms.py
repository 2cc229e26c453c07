"""The man page and the completions have what the help has."""

import re
import subprocess

import pytest

COMMANDS = ["convert", "stats", "info", "generate", "fetch"]


def flags_in_help(csrforge, command):
    return set(re.findall(r"^  (?:-\w \[ )?(--[a-z-]+)", csrforge(command, "--help").stdout, re.M))


def test_the_man_page_has_a_section_for_each_command(csrforge):
    page = csrforge("--help-as", "man").stdout
    assert set(re.findall(r"^['.](\w*)", page, re.M)) == {"TH", "SH", "TP", "nf", "fi", "br"}
    for command in COMMANDS:
        section = page.split(f'.SH "csrforge {command}"')[1].split(".SH")[0].replace("\\-", "-")
        assert flags_in_help(csrforge, command) <= set(re.findall(r"--[a-z-]+", section))


def test_bash_completes_commands_flags_and_choices(csrforge):
    script = csrforge("--help-as", "bash").stdout
    call = 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _csrforge csrforge "${@: -1}" "${@: -2:1}"'

    def completed(*words):
        program = f'{script}{call}; echo "${{COMPREPLY[@]}}"'
        return subprocess.check_output(
            ["bash", "-c", program, "-", "csrforge", *words], text=True
        ).split()

    assert completed("") == COMMANDS
    assert completed("convert", "--reorder", "r") == ["random", "rcm"]
    assert completed("convert", "edg") == []
    for command in COMMANDS:
        assert set(completed(command, "--")) == flags_in_help(csrforge, command) | {"--help"}


@pytest.mark.parametrize("command", COMMANDS)
def test_zsh_gets_each_flag(csrforge, command):
    stand_in = f'_arguments() {{ print -rl -- "$@" }}; words=(csrforge {command} --); CURRENT=3\n'
    program = stand_in + csrforge("--help-as", "zsh").stdout
    printed = subprocess.check_output(["zsh", "-fc", program], text=True)
    assert set(re.findall(r"^\*(--[a-z-]+)=?\[", printed, re.M)) == flags_in_help(csrforge, command)
