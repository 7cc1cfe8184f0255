"""The many ways to type one thing."""

from symbolic.read.scan.tokens import names


def _table(text: str) -> dict[str, str]:
    """Each line gives a meaning and then its spellings."""
    return {spelling: line.split()[0] for line in text.strip().splitlines() for spelling in line.split()[1:]}


def _commands(text: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names(text))


SIGNS = _table(r"""
\le \leq \leqslant \leqq
\ge \geq \geqslant \geqq
\ne \neq
< \lt \lneq \lneqq
> \gt \gneq \gneqq
:= \coloneqq \coloneq \triangleq \doteq \defeq \eqdef \Coloneqq
=: \eqqcolon \eqcolon
: \colon \vcentcolon
\cdot \cdotp \centerdot
* \ast \star
/ \div \slash
\dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots \ddots
\frac \dfrac \tfrac \cfrac \nicefrac \sfrac
\binom \dbinom \tbinom
\implies \Rightarrow \Longrightarrow
\impliedby \Leftarrow \Longleftarrow
\iff \Leftrightarrow \Longleftrightarrow \leftrightarrow
\to \rightarrow \longrightarrow
\gets \leftarrow
\wedge \land
\vee \lor
\neg \lnot
\setminus \backslash \smallsetminus
\subseteq \subset
\supseteq \supset
\emptyset \varnothing
\top \intercal
\perp \bot \Perp \indep
' \prime
| \vert
\| \Vert \parallel
\{ \lbrace
\} \rbrace
[ \lbrack
] \rbrack
( \lparen
) \rparen
\\ \newline \cr \tabularnewline
\quad \qquad \hspace \hfill \enspace
_ \sb
^ \sp
""")

FONTS = _table(r"""
cal \mathcal \cal \mathscr \EuScript \symcal \symscr
bb \mathbb \Bbb \mathbbm \mathds \mathbbb \mathbbold \symbb
bf \mathbf \bf \bm \boldsymbol \pmb \textbf \mathbold \symbf \symbfup \symbfit \mathbfit \vectorsym \matrixsym
frak \mathfrak \symfrak
sf \mathsf \sf \symsf
upright \mathrm \rm \operatorname \operatornamewithlimits \mathtt \tt \mathit \mathnormal \mathup \symup \symrm
""")
SWITCHES = _commands("cal bf rm sf tt")
ACCENTS = _table(r"""
hat \hat \widehat
bar \bar \overline
tilde \tilde \widetilde
vec \vec \overrightarrow
dot \dot
check \check \widecheck
underline \underline
ddot \ddot
breve \breve
ring \mathring
""")
TEXT = _commands("text textrm textnormal textit textsf texttt textsc textup mbox hbox emph intertext shortintertext")
OPERATOR_NAMES = _commands(
    "log ln lg exp min max inf sup lim liminf limsup arg argmin argmax det dim sin cos tan sinh cosh tanh arctan Pr gcd"
    " ker deg arcsin arccos cot"
)

INVISIBLE = _commands(
    """, ; : ! > / - displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed
    allowbreak nobreak relax protect thinspace medspace thickspace negthinspace negmedspace negthickspace strut
    mathstrut hline par small footnotesize large Large normalsize xspace square blacksquare Box it centering
    noindent displaylimits vdots scriptsize tiny mathpunct nonscript displaybreak allowdisplaybreaks hfil hss"""
) | {" ", "~", "\\ ", "\\", "$", "\\\t"}
INVISIBLE_WITH_ARGUMENT = _commands("label phantom hphantom vphantom vspace mspace noalign cline index")
WRAPPERS = _commands(
    """lefteqn boxed ensuremath smash mathclap mathllap mathrlap mathop mathrel mathbin mathord mathopen mathclose
    mathinner shoveleft shoveright cancel bcancel fbox cramped Aboxed"""
)
BRACES = _commands("underbrace overbrace underbracket overbracket")
STACKS = _commands("overset stackrel underset")
OPENING_SIZES = _commands("left mleft bigl Bigl biggl Biggl")
CLOSING_SIZES = _commands("right mright bigr Bigr biggr Biggr")
MIDDLE_SIZES = _commands("middle bigm Bigm biggm Biggm")
PLAIN_SIZES = _commands("big Big bigg Bigg")

REMARKS = _commands("tag footnote marginnote marginpar")
ROWS = frozenset(("aligned", "split", "gathered", "alignedat", "multlined", "subequations"))
BARE_NAMES = ("log", "exp", "max", "min", "sup", "inf", "sin", "cos", "det", "argmax", "argmin", "tanh", "cosh", "sinh")
"""Letters that spell an operator though they have no backslash."""
BARE_CALLS = ("ln", "KL", "kl", "Var", "var", "Cov", "cov", "Ber", "TV", "tr", "Tr", "Pr", "tan")
"""The same, before a bracket."""

ROW, COLUMN, GAP, DOTS, INFINITY, EVALUATED = "\\\\", "&", "\\quad", "\\dots", "\\infty", "\\rvert"
INDICATOR = "Ind"
DEFINED_AS = ":="
SMALL = {f"\\big{name}": f"\\{name}" for name in ("cup", "cap", "vee", "wedge", "otimes", "oplus")}
ORDERS = ("=", "<", ">", "\\le", "\\ge", "\\ne")
RELATIONS = frozenset((*ORDERS, DEFINED_AS, "=:")) | _commands(
    """lesssim gtrsim in notin ni sim ll gg subseteq supseteq subsetneq supsetneq perp equiv approx to simeq propto
    asymp gets preceq succeq prec succ preccurlyeq succcurlyeq cong nleq ngeq nless ngtr lessapprox gtrapprox
    approxeq mapsto leadsto rightsquigarrow uparrow downarrow nearrow searrow sqsubseteq lessgtr gtrless nsubseteq"""
)
LOOSE_RELATIONS = _commands("approx simeq asymp sim to lesssim gtrsim")
"""Those whose subscript only qualifies them, as a mark above does."""
ARROWS = ("\\implies", "\\iff", "\\impliedby")
QUANTIFIERS = ("\\forall", "\\exists")
PLACEHOLDERS = ("\\cdot", "\\bullet")
ADDITIONS = ("+", "-", "\\pm", "\\mp")
MULTIPLICATIONS = frozenset(("/", "*")) | _commands("cdot times otimes circ odot bullet boxtimes")
OPERATIONS = _commands("cup cap setminus wedge vee oplus ominus boxplus sqcup uplus bmod mod pmod")
INTEGRALS = ("\\int", "\\iint", "\\iiint", "\\oint")
BINDERS = frozenset(
    (*INTEGRALS, "lim", "liminf", "limsup", "argmax", "argmin", "max", "min", "sup", "inf")
) | _commands("sum prod bigcup bigcap bigotimes bigoplus bigvee bigwedge bigsqcup")
OTHER_SIGNS = _commands("infty nabla partial mid not over choose dagger complement because")
MEANS = ("E_bb", "E_bf", "E_sf", "E", "Var", "var", "V_bb")
FUNCTIONS = names(
    "log ln lg exp sin cos tan cot sinh cosh tanh arctan arcsin arccos det dim tr Tr trace rank diag sgn sign vol"
)
"""Words whose argument needs no brackets."""
