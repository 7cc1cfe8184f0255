r"""What LaTeX and some packages define, as far as it bears on what a formula says. `\GUESS` marks a doubt."""

LATEX = r"""
\def\@empty{}\def\empty{}\def\xspace{}\def\protect{}\def\makeatletter{}\def\makeatother{}\def\ignorespaces{}
\def\@gobble#1{}\def\@firstofone#1{#1}\def\@firstoftwo#1#2{#1}\def\@secondoftwo#1#2{#2}
\def\mathchoice#1#2#3#4{#1}\def\texorpdfstring#1#2{#1}\def\unskip{}\def\long{}\def\protected{}
\def\resizebox#1#2#3{#3}\def\scalebox#1#2{#2}\def\adjustbox#1#2{#2}\def\colorbox#1#2{#2}\def\fcolorbox#1#2#3{#3}
\NewDocumentCommand\textcolor{omm}{#3}\NewDocumentCommand\mathcolor{omm}{#3}\NewDocumentCommand\color{om}{}
\NewDocumentCommand\raisebox{moom}{#4}\def\pause{}\def\onslide{}\def\uncover#1{#1}\def\visible#1{#1}
\def\alert#1{#1}\def\action#1{#1}\def\only#1{\GUESS#1}\def\invisible#1{\GUESS#1}\def\alt#1#2{\GUESS#1}
\def\temporal#1#2#3{\GUESS#2}
\def\aftergroup{}\def\checkoddpage{}\let\ifoddpage\iftrue\def\reversemarginpar{}\def\normalmarginpar{}
\def\addtocounter#1#2{}\def\setcounter#1#2{}\def\stepcounter#1{}\def\refstepcounter#1{}
\def\scalefont#1{}\def\fontsize#1#2{}\def\selectfont{}
\def\ensurestackMath#1{#1}\NewDocumentCommand\stackon{omm}{\overset{#3}{#2}}
\NewDocumentCommand\stackunder{omm}{\underset{#3}{#2}}
\NewDocumentCommand\gls{som}{\GUESS\textrm{#3}}\let\acrshort\gls
"""

_PHYSICS = r"""
\NewDocumentCommand\qty{g}{\IfValueT{#1}{\{#1\}}}\let\quantity\qty
\def\pqty#1{(#1)}\def\bqty#1{[#1]}\def\Bqty#1{\{#1\}}\def\vqty#1{\lvert#1\rvert}
\NewDocumentCommand\abs{sm}{\lvert#2\rvert}\NewDocumentCommand\norm{sm}{\lVert#2\rVert}
\NewDocumentCommand\order{sm}{\mathcal{O}(#2)}\NewDocumentCommand\eval{sg}{\IfValueT{#2}{\left.#2\right|}}
\NewDocumentCommand\dd{og}{\,\mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}}
\def\physics@fraction#1#2#3#4{\IfValueTF{#4}{\frac{#1^{#2}#3}{#1#4^{#2}}}{\frac{#1^{#2}}{#1#3^{#2}}}}
\NewDocumentCommand\dv{sO{}mg}{\physics@fraction{\mathrm{d}}{#2}{#3}{#4}}\let\derivative\dv
\NewDocumentCommand\pdv{sO{}mg}{\physics@fraction\partial{#2}{#3}{#4}}\let\partialderivative\pdv
\NewDocumentCommand\vb{sm}{\mathbf{#2}}\NewDocumentCommand\va{sm}{\vec{#2}}\NewDocumentCommand\vu{sm}{\hat{\mathbf{#2}}}
\def\vdot{\cdot}\def\grad{\nabla}\def\gradient{\nabla}\def\laplacian{\nabla^2}
\def\tr{\operatorname{tr}}\def\Tr{\operatorname{Tr}}\def\trace{\operatorname{tr}}\def\rank{\operatorname{rank}}
\def\erf{\operatorname{erf}}\def\flatfrac#1#2{\left.#1\middle/#2\right.}
\NewDocumentCommand\ip{smg}{\langle#2\mid\IfValueTF{#3}{#3}{#2}\rangle}\let\braket\ip\let\innerproduct\ip
\NewDocumentCommand\expval{sm}{\langle#2\rangle}\let\ev\expval
\NewDocumentCommand\qq{sm}{\quad\text{#2}\quad}\let\qqtext\qq\def\qc{,\quad}\def\qcomma{,\quad}
\def\qif{\qq{if}}\def\qand{\qq{and}}\def\qor{\qq{or}}\def\qfor{\qq{for}}\def\qall{\qq{all}}\def\qthen{\qq{then}}
\def\qelse{\qq{else}}\def\qotherwise{\qq{otherwise}}\def\qsince{\qq{since}}\def\qusing{\qq{using}}
"""
_COMMATH = r"""
\NewDocumentCommand\abs{om}{\lvert#2\rvert}\NewDocumentCommand\norm{om}{\lVert#2\rVert}\def\dif{\,\mathrm{d}}
\NewDocumentCommand\del{om}{(#2)}\NewDocumentCommand\sbr{om}{[#2]}\NewDocumentCommand\cbr{om}{\{#2\}}
"""
PACKAGES = {"physics": _PHYSICS, "commath": _COMMATH}
