"""The floors that a maze can be laid on."""
