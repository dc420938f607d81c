from . import rule_files as rule_files
from . import storage as storage
