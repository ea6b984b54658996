"""Hand the requirement lists in settings.ini to setuptools."""

from configparser import ConfigParser

from setuptools import setup

settings = ConfigParser()
settings.read("settings.ini", encoding="utf-8")

setup(
    install_requires=settings["requirements"]["core"].split(),
    extras_require={name: listed.split() for name, listed in settings["extras"].items()},
)
