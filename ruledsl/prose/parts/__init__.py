"""Words the passages of a plan. The rest of `prose` words one declaration at a time, so that it can stand alone."""
