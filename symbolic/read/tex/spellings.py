"""The many ways to type one thing."""


def _table(text: str) -> dict[str, str]:
    """Each line gives a meaning and then its spellings."""
    return {spelling: line.split()[0] for line in text.strip().splitlines() for spelling in line.split()[1:]}


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


SIGNS = _table(r"""
\le \leq \leqslant \leqq
\ge \geq \geqslant \geqq
\ne \neq
< \lt
> \gt
:= \coloneqq \coloneq \triangleq \doteq \defeq \eqdef \equiv \Coloneqq
=: \eqqcolon
: \colon \vcentcolon
\cdot \times \cdotp \centerdot
* \ast \star
/ \div \slash
\dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots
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
cal \mathcal \cal \mathscr \EuScript
bb \mathbb \Bbb \mathbbm \mathds \mathbbb \mathbbold
bf \mathbf \bf \bm \boldsymbol \pmb \textbf \mathbold
frak \mathfrak
upright \mathrm \rm \operatorname \mathsf \sf \mathtt \tt \mathit \mathnormal \mathup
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
""")
TEXT = _commands("text textrm textnormal textit textsf texttt textsc textup mbox hbox emph intertext shortintertext")
OPERATOR_NAMES = _commands(
    "log ln lg exp min max inf sup lim liminf limsup arg argmin argmax det dim sin cos tan sinh cosh tanh arctan Pr gcd"
)

INVISIBLE = _commands(
    """, ; : ! > / - displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed
    allowbreak nobreak relax protect thinspace medspace thickspace negthinspace negmedspace negthickspace strut
    mathstrut hline par small footnotesize large Large normalsize xspace square blacksquare Box it centering
    noindent displaylimits"""
) | {" ", "~", "\\ ", "\\", "$", "\\\t"}
INVISIBLE_WITH_ARGUMENT = _commands(
    "label tag phantom hphantom vphantom vspace color mspace footnote noalign cline index marginnote"
)
WRAPPERS = _commands(
    """lefteqn boxed ensuremath smash mathclap mathllap mathrlap mathop mathrel mathbin mathord mathopen mathclose
    mathinner mathpunct shoveleft shoveright cancel bcancel fbox cramped Aboxed"""
)
BRACES = _commands("underbrace overbrace underbracket overbracket")
STACKS = _commands("overset stackrel underset")
OPENING_SIZES = _commands("left mleft bigl Bigl biggl Biggl")
CLOSING_SIZES = _commands("right mright bigr Bigr biggr Biggr")
MIDDLE_SIZES = _commands("middle bigm Bigm biggm Biggm")
PLAIN_SIZES = _commands("big Big bigg Bigg")

DISPLAY_ENVIRONMENTS = frozenset(
    "align equation eqnarray gather multline alignat flalign displaymath IEEEeqnarray dmath".split()  # noqa: SIM905
)
ROW_ENVIRONMENTS = DISPLAY_ENVIRONMENTS | {"aligned", "split", "gathered", "alignedat", "multlined", "subequations"}
WITH_COLUMNS = frozenset(("alignat", "alignedat", "IEEEeqnarray", "array", "subarray"))
