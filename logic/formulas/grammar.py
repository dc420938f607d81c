"""The grammar of formulas and puzzle files, for Lark's LALR(1) parser."""

GRAMMAR = r"""
line: "agents"i agents                                -> declare_agents
    | names "in"i choice ("," choice)*                -> ranges
    | "(" names ")" "in"i row ("," row)*              -> combinations
    | ("given"i | "announce"i) formula                -> announce
    | who ("sees"i | "see"i) values                   -> sees
    | who _ASKED "whether"i? values                   -> asked
    | "check"i formula                                -> check
    | "turns"i agents                                 -> turns
    | "repeat"i NUMBER                                -> repeat
    | "end"i                                          -> end

names: NAME ("," NAME)*
agents: agent ("," agent)*
?choice: value | integer ".." integer                 -> span
row: "(" value ("," value)* ")"
?value: integer | truth | NAME                        -> name
integer: [MINUS] NUMBER
values: formula ("," formula)* | several

?formula: implication | implication IFF formula       -> chain
?implication: disjunction
    | disjunction IMPLIES implication                 -> chain
?disjunction: conjunction
    | conjunction ((OR | XOR) conjunction)+           -> chain
?conjunction: claim | claim (AND claim)+              -> chain
?claim: comparison
    | NOT claim                                       -> prefixed
    | K claim                                         -> k
    | knower "that"i claim                            -> knows_that
    | knower "whether"i claim                         -> knows_whether
    | knower sum                                      -> knows_value
    | knower sum COMPARE sum                          -> knows_unclear
    | knower several                                  -> knows_value
    | AFTER "(" formula ")" claim                     -> after
    | BOUND (NUMBER | NAME)                           -> bound
?comparison: sum | sum (COMPARE sum)+                 -> comparisons
?sum: product | product ((PLUS | MINUS) product)+     -> chain
?product: signed | signed (TIMES signed)+             -> chain
?signed: atom | MINUS signed                          -> prefixed
?atom: truth
    | NUMBER                                          -> number
    | NAME                                            -> name
    | NAME "(" formula ("," formula)* ")"             -> call
    | "(" formula ")"
several: "(" formula ("," formula)+ ")"
truth: TRUE | FALSE

knower: who [COMMONLY | JOINTLY] ("knows"i | "know"i)
who: (EVERYONE | SOMEONE | NOBODY)                    -> quantified
    | agent                                           -> each
    | "{" agent ("," agent)* "}"                      -> each
agent: NAME | NUMBER

NAME: /[^\W\d]\w*/i
NUMBER: /[0-9]+/
_ASKED.2: /(is|are)\s+asked\b/i
BOUND.2: /(at[\s_-]*(least|most)|exactly)(?![^\W\d_])_*/i
// K1 is an operator only before a formula, so that a file may still have a variable k1.
K.2: /k_?[0-9]+(?=[kp]_?[0-9]|\s*[(~¬{]|\s+(?!(and|x?or|in|sees?|knows?|is|are|commonly|jointly)\b)\w)/i
IFF.3: "<->" | "↔"
IMPLIES.3: "->" | "→"
OR.2: /or\b|\|\|?|∨/i
XOR.2: /xor\b|⊕/i
AND.2: /and\b|&&?|∧/i
NOT.2: /not\b|~|¬/i
COMPARE: /<=|>=|!=|==|[=<>≤≥≠]/
PLUS: "+"
MINUS: "-"
TIMES: "*" | "//" | "%"
AFTER: "after"i
TRUE: "true"i
FALSE: "false"i
EVERYONE.2: /every(one|body)\b/i
SOMEONE.2: /some(one|body)\b/i
NOBODY.2: /no(body|[\s-]one)\b/i
COMMONLY: "commonly"i
JOINTLY: "jointly"i

%ignore /\s+/
%ignore /#[^\n]*/
"""  # noqa: E501, RUF001

SPELLINGS = {
    **{"↔": "<->", "→": "->", "|": "or", "||": "or", "∨": "or", "⊕": "xor"},  # noqa: RUF001
    **{"&": "and", "&&": "and", "∧": "and", "~": "not", "¬": "not"},
    **{"==": "=", "≤": "<=", "≥": ">=", "≠": "!="},
}
"""The usual spelling of each operator that has several."""
