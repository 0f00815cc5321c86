# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ejercicio 5. Una GRU a mano
#
# La [lección 1](../lessons/01-carrying-state.md) escribió una RNN y una LSTM, pero de
# la GRU solo dio un esbozo. Aquí está completa, tal como la calcula PyTorch. De una
# entrada $x$ y el estado anterior $h$ salen una **compuerta de reinicio** $r$, una
# **compuerta de actualización** $z$, un **candidato** $n$ y el estado nuevo $h'$:
#
# $$
# \begin{aligned}
# r &= \sigma(a_r + c_r) \\
# z &= \sigma(a_z + c_z) \\
# n &= \tanh(a_n + r \odot c_n) \\
# h' &= z \odot h + (1 - z) \odot n
# \end{aligned}
# $$
#
# Aquí $\sigma$ es la sigmoide, y $\odot$ multiplica unidad por unidad. Los vectores $a$
# y $c$ son dos capas lineales, una sobre la entrada y otra sobre el estado anterior:
#
# $$
# \begin{aligned}
# a &= W_{ih}\,x + b_{ih} \\
# c &= W_{hh}\,h + b_{hh}
# \end{aligned}
# $$
#
# Cada uno es tres veces más largo que el estado. Su primer tercio corresponde a $r$; el
# segundo, a $z$, y el último, a $n$.
#
# 1. Escribe `one_gru_step` a partir de estas ecuaciones, sin la GRU de PyTorch.
# 2. Escribe `unroll_any_step`, el bucle que lleva un estado a lo largo de una
#    secuencia.
# 3. Ejecuta el experimento: **¿hasta dónde retrocede un gradiente, y de qué depende?**

# %% [markdown]
# ## Cómo se califica
#
# <!-- terms -->

# %% [markdown] tags=["starter"]
# ## Tu código
#
# Sustituye cada `raise NotImplementedError` por tu código, sin cambiar los nombres ni
# los argumentos. Mientras no lo hagas, al ejecutar todo el cuaderno verás ese error en
# la primera función que falte. Puedes añadir celdas, funciones auxiliares e
# importaciones.
#
# Tras cada función hay un pequeño ejemplo, que imprime tu resultado y, debajo, el
# esperado. Los ejemplos no se califican.

# %% tags=["starter"]
from grader import check, hint

# %% [markdown] tags=["solution"]
# ## Las respuestas

# %%
from collections.abc import Callable

import matplotlib.pyplot as plt
import torch
from torch import Tensor, nn

from rnnlab.plots import COLOURS, use_style

torch.set_num_threads(1)
use_style()


# %% tags=["answer"]
def one_gru_step(
    x: Tensor,
    h: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor,
    b_hh: Tensor,
) -> Tensor:
    """El estado nuevo, con la forma de `h`.

    x: (batch, inputs)
    h: (batch, units)
    w_ih: (3 * units, inputs)
    w_hh: (3 * units, units)
    b_ih, b_hh: (3 * units,)
    """
    a_r, a_z, a_n = (x @ w_ih.T + b_ih).chunk(3, dim=1)
    c_r, c_z, c_n = (h @ w_hh.T + b_hh).chunk(3, dim=1)
    r = torch.sigmoid(a_r + c_r)
    z = torch.sigmoid(a_z + c_z)
    n = torch.tanh(a_n + r * c_n)
    return z * h + (1 - z) * n


# %% [markdown]
# Toma una sola unidad, con entrada y estado iguales a 1, sin sesgos y con $W_{hh} = 0$.
# Los tres pesos de la entrada son 0, 2 y −1. Entonces $z = \sigma(2) = 0{,}881$ y
# $n = \tanh(-1) = -0{,}762$, así que el estado nuevo es
# $0{,}881 - 0{,}119 \times 0{,}762$.

# %%
one, zeros = torch.ones(1, 1), torch.zeros(3)
tiny_w = torch.tensor([[0.0], [2.0], [-1.0]])
state = one_gru_step(one, one, tiny_w, 0 * tiny_w, zeros, zeros)
found = round(state.item(), 2)
expected = 0.79
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# La lección 1 sumaba los dos sesgos de PyTorch en uno. Aquí no serviría: el último
# tercio de `b_hh` forma parte de $c_n$, al que multiplica la compuerta de reinicio, y
# el de `b_ih` no. En otros textos verás además otra variante. El artículo original
# aplica $r$ al estado anterior *antes* que los pesos, así que sus ecuaciones dan otros
# números con los mismos pesos.


# %% tags=["answer"]
def unroll_any_step(step: Callable, x: Tensor, h: Tensor) -> Tensor:
    """El estado tras cada paso: (batch, steps, units).

    x: (batch, steps, inputs)
    h: (batch, units), el estado antes del primer paso
    step(x_t, h) recibe la entrada de un paso, (batch, inputs),
    y un estado, y devuelve el estado siguiente.
    """
    states = []
    for x_t in x.unbind(dim=1):
        h = step(x_t, h)
        states.append(h)
    return torch.stack(states, dim=1)


# %% [markdown]
# Con un paso que solo suma, los estados son un total acumulado. Parte de 10 y lee 1, 2
# y 3.

# %%
tiny_x = torch.tensor([[[1.0], [2.0], [3.0]]])
found = unroll_any_step(torch.add, tiny_x, 10 * one).tolist()
expected = [[[11.0], [13.0], [16.0]]]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## El experimento
#
# Juntas, las dos funciones deberían ser `nn.GRU`. Toma prestados los pesos de una de 16
# unidades y dales a las dos versiones las mismas 32 secuencias de 40 pasos. Imprimimos
# la mayor diferencia entre sus estados.


# %%
def gru_with(*weights):
    return lambda x_t, h: one_gru_step(x_t, h, *weights)


torch.manual_seed(0)
layer = nn.GRU(1, 16, batch_first=True)
sequences, start = torch.randn(32, 40, 1), torch.zeros(32, 16)

ours = unroll_any_step(gru_with(*layer.parameters()), sequences, start)
gap = (ours - layer(sequences)[0]).abs().max().item()
print(f"{gap:.0e}")

# %% tags=["hide"]
assert gap < 1e-5
w_ih, w_hh, b_ih, b_hh = layer.parameters()
merged = gru_with(w_ih, w_hh, b_ih + b_hh, 0 * b_hh)
assert (unroll_any_step(merged, sequences, start) - ours).abs().max() > 0.01

# %% [markdown]
# Solo debería quedar el redondeo. Ahora que la celda es tuya, puedes abrirla. `reach`
# mide cuánto queda, tras cada paso, de un pequeño cambio en el estado inicial: el
# gradiente del estado de ese paso respecto del estado inicial. Antes, sumamos un número
# al sesgo de la compuerta de actualización, que es el tercio central de `b_ih`.


# %%
def biased(extra):
    w_ih, w_hh, b_ih, b_hh = layer.parameters()
    middle_third = torch.arange(48) // 16 == 1
    return w_ih, w_hh, b_ih + extra * middle_third, b_hh


def reach(step):
    first = start.clone().requires_grad_()
    left = []
    for state in unroll_any_step(step, sequences, first).unbind(dim=1):
        (slope,) = torch.autograd.grad(state.sum(), first, retain_graph=True)
        left.append(slope.abs().mean().item())
    return left


curves = {extra: reach(gru_with(*biased(extra))) for extra in (4, 2, 0)}

# %% alt="El gradiente que queda tras cada uno de 40 pasos, en escala logarítmica. Cae deprisa sin sesgo añadido, despacio con 2 y apenas con 4."
for added, dashes in zip(curves, ("-", "--", ":"), strict=True):
    line = {"color": COLOURS["gru"], "label": f"sesgo +{added}"}
    plt.semilogy(range(1, 41), curves[added], dashes, **line)
plt.gca().set(xlabel="pasos", ylabel="gradiente que queda")
plt.legend()
plt.show()

# %% [markdown] tags=["starter"]
# Cada línea es casi recta, así que cada paso conserva más o menos la misma proporción.
# Estímala para cada línea y compárala con $\sigma(0)$, $\sigma(2)$ y $\sigma(4)$. ¿Qué
# término de las ecuaciones lo explicaría? ¿Cómo pondrías a prueba tu explicación? Esta
# pregunta no se califica.

# %% [markdown] tags=["solution"]
# En esta escala, una recta significa que cada paso conserva la misma proporción. El
# sospechoso es el término $z \odot h$, que transmite el estado anterior intacto, salvo
# por un factor $z$. Para comprobarlo, cortemos solo ese camino. El paso siguiente
# calcula los mismos números, pero `detach` le oculta al gradiente la $h$ de ese
# término.


# %% tags=["solution"]
def without_shortcut(w_ih, w_hh, b_ih, b_hh):
    def step(x, h):
        z = (x @ w_ih.T + b_ih + h @ w_hh.T + b_hh)[:, 16:32].sigmoid()
        whole = one_gru_step(x, h, w_ih, w_hh, b_ih, b_hh)
        return whole - z * h + z * h.detach()

    return step


kept = {}  # la proporción que conserva un paso, en los diez primeros
for extra in (0, 2, 4):
    cut = reach(without_shortcut(*biased(extra)))
    gate = torch.tensor(float(extra)).sigmoid().item()
    kept[extra] = gate, curves[extra][9] ** 0.1, cut[9] ** 0.1

# %% tags=["solution"]
print("sesgo sigmoide entera cortada")
for added, shares in kept.items():
    print("{:+5}{:9.2f}{:7.2f}{:8.2f}".format(added, *shares))

# %% tags=["hide"]
same_numbers = unroll_any_step(without_shortcut(*biased(2)), sequences, start)
assert torch.allclose(
    same_numbers, unroll_any_step(gru_with(*biased(2)), sequences, start), atol=1e-5
)
assert all(abs(whole - gate) < 0.12 and cut < 0.25 for gate, whole, cut in kept.values())
last = [curves[extra][-1] for extra in (0, 2, 4)]
assert last[0] < 1e-5 < last[1] < 0.1 < last[2]

# %% [markdown] tags=["solution"]
# Con la celda entera, la proporción que se conserva se acerca a la sigmoide del sesgo
# añadido, que es más o menos lo que vale $z$. Con el camino cortado, poco sobrevive a
# un paso, sea cual sea el sesgo. Así que es $z \odot h$ lo que transporta el gradiente,
# y la compuerta de actualización la que fija su alcance: tras 40 pasos, con un sesgo de
# 4 queda el {{last[2]:.0%}}, y sin sesgo añadido, {{last[0]:.0e}}.
#
# Aquí no se ha entrenado nada. La [lección 3](../lessons/03-memory.md) muestra qué
# efecto tiene esa misma decisión en una red que debe aprender.

# %% [markdown] tags=["starter"]
# ## Comprueba tu trabajo
#
# Esta celda califica las funciones tal como están en el cuaderno, terminadas o no, así
# que ejecútala cuantas veces quieras. Desde una terminal, guarda primero y usa
# `grader check by-hand.ipynb`. Si te atascas, ejecuta `hint("by-hand", lang="es")` en
# una celda nueva. Cada vez te da una pista más, de la más general a la más concreta.
# También están al pie de la página del ejercicio.

# %% tags=["starter"]
from grader import check

check("by-hand", lang="es")
