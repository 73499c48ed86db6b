"""Single files from Maven Central."""

import subprocess

from support.harness.conda import CACHE


def maven_file(artifact, path):
    """The file at `path` under the cache folder, fetched on first use."""
    if not (CACHE / path).exists():
        goal = "org.apache.maven.plugins:maven-dependency-plugin:2.8:get"
        flags = ["-Dtransitive=false", f"-Dartifact={artifact}", f"-Ddest={CACHE / path}"]
        subprocess.run(["mvn", "-q", "-B", goal, *flags], check=True)
    return CACHE / path


def maven_jars(artifacts, name):
    """The jars of these GROUP:ARTIFACT:VERSION, without their dependencies, fetched on first use into `name`."""
    folder = CACHE / name
    jars = [folder / "{}-{}.jar".format(*artifact.split(":")[1:]) for artifact in artifacts]
    if all(jar.exists() for jar in jars):
        return jars
    folder.mkdir(parents=True, exist_ok=True)
    item = "<artifactItem><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></artifactItem>"
    items = "".join(item.format(*artifact.split(":")) for artifact in artifacts)
    (folder / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>t</artifactId><version>1</version>"
        "<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.6.1</version>"
        f"<configuration><artifactItems>{items}</artifactItems></configuration></plugin></plugins></build></project>"
    )
    subprocess.run(["mvn", "-B", "-q", "dependency:copy", "-DoutputDirectory=."], cwd=folder, check=True)
    return jars
