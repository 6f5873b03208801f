//! A rollout, drawn wave by wave.

use std::io::{self, Write};

use leeway::words::{count, listed, printable};
use leeway::{Ending, MachineState, Rollout, Wave};

use super::{ADDED, BOLD, DIM, ERROR, WARNING, bar, table};

/// Of a longer rollout, this many waves are drawn at each end.
const WAVES_AT_EACH_END: usize = 8;

pub fn rollout(out: &mut dyn Write, rollout: &Rollout) -> io::Result<()> {
    let Rollout { object, waves, .. } = rollout;
    let noun = if waves.iter().any(|wave| !wave.machines.is_empty()) { "machine" } else { "pod" };
    write!(out, "{BOLD}{object}{BOLD:#} ")?;
    match &rollout.ending {
        Ending::Completes if waves.len() == 1 && rollout.replaced == 0 => return writeln!(out, "replaces no {noun}."),
        Ending::Completes => writeln!(out, "{ADDED}completes{ADDED:#} in {}.", count(waves.len(), "wave"))?,
        Ending::Held(why) => writeln!(out, "{WARNING}is held on purpose{WARNING:#}: {why}.")?,
        Ending::Stuck(why) => writeln!(out, "{ERROR}would be stuck{ERROR:#}: {why}.")?,
    }
    let left_out = WAVES_AT_EACH_END..waves.len().saturating_sub(WAVES_AT_EACH_END);
    let rows = waves.iter().enumerate().filter_map(|(index, wave)| match left_out.contains(&index) {
        false => Some([
            (index + 1).to_string(),
            wave.old.to_string(),
            wave.new.to_string(),
            wave.ready.to_string(),
            picture(wave, rollout.most_pods),
        ]),
        true => (index == left_out.start)
            .then(|| ["…", "…", "…", "…", &count(left_out.len(), "more wave")].map(str::to_owned)),
    });
    table(out, ["WAVE", "OLD", "NEW", "READY", "░ old  █ new"], rows)?;
    writeln!(
        out,
        "At most {}, and at least {} ready, of {}.",
        count(rollout.most_pods, noun),
        rollout.fewest_ready,
        rollout.desired
    )?;
    if !rollout.delete_by_hand.is_empty() {
        writeln!(
            out,
            "{WARNING}To be deleted by hand{WARNING:#}: {}.",
            listed(rollout.delete_by_hand.iter().map(|pod| printable(pod)))
        )?;
    }
    rollout.assumptions.iter().try_for_each(|assumption| writeln!(out, "{DIM}Assumed: {assumption}.{DIM:#}"))
}

fn picture(wave: &Wave, longest: i64) -> String {
    if wave.machines.is_empty() {
        return bar(&[(wave.old, '░', DIM), (wave.new, '█', ADDED)], longest);
    }
    let mark = |machine: &MachineState| if machine.up_to_date { '█' } else { '░' };
    let indexes = wave
        .machines
        .chunk_by(|a, b| a.index == b.index)
        .filter_map(|machines| Some((machines.first()?.index, machines)));
    indexes.map(|(index, machines)| format!("{index}:{:<3}", machines.iter().map(mark).collect::<String>())).collect()
}
