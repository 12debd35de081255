"""What a memory holds, for a person to read."""

from datetime import timedelta
from typing import Any

from animat.errors import AnimatError
from animat.mind import Mind
from animat_desktop.lab.report.contents import Table
from animat_desktop.lab.report.text import table_text
from animat_desktop.monitor.digest import predictions


def rebuild(name: str, records: dict[str, Any]) -> Mind:
    """The mind that a robot would wake with, or an error if it could not."""
    try:
        mind = Mind(records=records)
        for tag_id in mind.tags.record_keys():
            mind.tags.find(tag_id)
        for agent in mind.agents.keys() - {mind.agent.name}:
            Mind(records=records).use_actions(mind.agents[agent], agent)
    except AnimatError as error:
        raise AnimatError(f"{name}: {error}") from None
    except (TypeError, ValueError, KeyError):
        raise AnimatError(f"{name} holds a record that makes no sense.") from None
    return mind


def summary(mind: Mind) -> dict[str, Any]:
    tags = [mind.tags.find(tag_id) for tag_id in mind.tags.record_keys()]
    links = {name: mind.use_actions(actions, name).links() for name, actions in mind.agents.items()}
    return {
        "age_s": mind.age,
        "tags": [{"name": tag.name, "role": tag.role, "id": tag.id} for tag in tags],
        "predictions": predictions(mind),
        "links": links.pop(""),
        "links_of_task_files": links,
    }


def summary_text(learned: dict[str, Any]) -> str:
    parts = []
    if learned["predictions"]:
        header = ["cue", "announces", "P", "P(H1)", "P(H2)"]
        rows = [
            [row["cue"], row["outcome"], *(round(row[name], 2) for name in ("p", "h1", "h2"))]
            for row in learned["predictions"]
        ]
        age = timedelta(seconds=round(learned["age_s"]))
        parts.append(table_text(Table(f"Conditioning, up to the age of {age}", header, rows)))
    for name, links in {"": learned["links"], **learned["links_of_task_files"]}.items():
        if not links:
            continue
        signs = {link["context"] for link in links}
        doubted = sum(link["cm"] < 0.5 for link in links)
        parts.append(
            f"Expectancy{name and ' of '}{name}: {len(links)} links from {len(signs)} signs; "
            f"{doubted} of them have Cm under 0.5."
        )
    if not parts:
        parts.append("Nothing learned yet.")
    if learned["tags"]:
        rows = [list(tag.values()) for tag in learned["tags"]]
        parts.append(table_text(Table("Named tags", ["name", "role", "id"], rows)))
    return "\n\n".join(parts)
