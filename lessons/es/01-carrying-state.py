# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 1. Un estado que recuerda
#
# El medidor dice que la demanda eléctrica de una ciudad es 50. ¿Cuánto marcará dentro
# de seis horas?
#
# No hay forma de saberlo. Si la ciudad está despertando, la demanda va a subir; si la
# gente vuelve a casa, va a bajar. La respuesta no está en la lectura, sino en *cómo se
# llegó a ella*. En esta lección construirás una red capaz de recordarlo.
#
# Al terminar sabrás:
#
# - escribir a mano una celda recurrente y comprobar que coincide con la de PyTorch;
# - explicar por qué sus gradientes se desvanecen o explotan;
# - decir qué hace cada compuerta de una LSTM y de qué sirve.
#
# Basta con que sepas Python y hayas entrenado alguna red densa en PyTorch. Aquí no se
# entrena nada, así que todo se ejecuta al instante.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

from rnnlab.diagrams import draw_lstm_cell, draw_unrolled
from rnnlab.plots import COLOURS, use_style
from rnnlab.series import signal

torch.set_num_threads(1)
use_style()

# %% [markdown]
# ## Cuando el orden importa
#
# Así es un día idealizado en esa ciudad. En los dos momentos marcados, el medidor dice
# lo mismo.

# %% alt="La demanda a lo largo de un día. Pasa por 50 a las 06:00, de subida, y de nuevo a las 18:00, de bajada."
day = signal(np.arange(25))
plt.plot(day, color=COLOURS["truth"])
plt.plot([6, 18], day[[6, 18]], "o", color=COLOURS["linear"], markersize=10)
plt.xticks(range(0, 25, 6))
plt.xlabel("hora del día")
plt.ylabel("demanda")
plt.show()

# %% tags=["hide"]
six_hours_on = signal(np.array([12, 24])).tolist()
assert np.allclose(signal(np.array([6, 18])), 50, atol=0.05)

# %% [markdown]
# Seis horas después del primer punto, la demanda es {{six_hours_on[0]:.0f}}; seis horas
# después del segundo, {{six_hours_on[1]:.0f}}. Lo mismo ocurre con los sensores, los
# precios, la voz y el texto: un *viejo amigo* no es un *amigo viejo*.
#
# Podrías darle a una red densa las últimas 48 lecturas como 48 entradas, y muchas veces
# funciona. Pero la red queda atada a ese 48, mientras que las frases y los registros de
# un sensor pueden tener cualquier longitud. Además, cada posición lleva sus propios
# pesos: aunque aprenda a reconocer una subida en las entradas 3 a 5, tendrá que
# aprenderla de nuevo en las entradas 30 a 32.
#
# Fíjate, en cambio, en cómo lees esta frase: avanzas palabra por palabra y vas
# guardando un resumen de lo anterior. Ese resumen es un **estado**.
#
# ## La recurrencia
#
# Una red neuronal recurrente (RNN) guarda su resumen en un vector $h_t$, el **estado
# oculto**, que empieza en cero. En cada paso mezcla la entrada nueva, $x_t$, con el
# estado anterior y comprime el resultado entre −1 y 1:
#
# $$
# h_t = \tanh(W_{xh} x_t + W_{hh} h_{t-1} + b_h)
# $$
#
# Cuando hace falta una respuesta, una capa lineal la extrae del estado:
#
# $$
# \hat{y} = W_{hy} h_t + b_y
# $$
#
# El modelo no tiene nada más. Si dibujas una copia por cada paso, obtienes la red
# **desplegada**:

# %% tags=["hide-input"] alt="Una red recurrente desplegada en cuatro pasos. Cada estado recibe una entrada desde abajo y el estado anterior desde la izquierda, siempre con los mismos pesos. Del último estado sale la respuesta."
draw_unrolled("los mismos pesos en cada paso")

# %% [markdown]
# Mira las etiquetas: hay una sola $W_{xh}$ y una sola $W_{hh}$. Una red convolucional
# pasa el mismo filtro por toda la imagen, porque un borde es un borde esté donde esté.
# Por la misma razón, una RNN comparte sus pesos a lo largo del tiempo. Así desaparecen
# los dos inconvenientes: lo que aprende en un paso le sirve en todos, y una secuencia
# más larga solo necesita más vueltas del mismo bucle.
#
# ## Una RNN hecha a mano
#
# La fórmula cabe en una línea de Python, dentro de un `for`.


# %%
def rnn_by_hand(x, w_xh, w_hh, bias):
    h = torch.zeros(len(x), w_hh.shape[1])  # (lote, unidades)
    states = []
    for x_t in x.unbind(dim=1):  # (lote, entradas), paso a paso
        h = torch.tanh(x_t @ w_xh.T + h @ w_hh.T + bias)
        states.append(h)
    return torch.stack(states, dim=1)  # (lote, pasos, unidades)


# %% [markdown]
# ¿De verdad es esto lo que hace PyTorch? Vamos a crear una `nn.RNN` de 4 unidades,
# copiar sus pesos y pasar por ambas versiones las mismas dos secuencias de diez
# números. Donde la fórmula tiene un solo vector de sesgo, $b_h$, PyTorch guarda dos;
# basta con sumarlos.


# %%
def weights_of(layer):
    bias = layer.bias_ih_l0 + layer.bias_hh_l0
    return layer.weight_ih_l0, layer.weight_hh_l0, bias


torch.manual_seed(0)
x = torch.randn(2, 10, 1)  # (lote, pasos, entradas)
rnn = nn.RNN(input_size=1, hidden_size=4)

ours = rnn_by_hand(x, *weights_of(rnn))
theirs, _ = rnn(x)
print(ours.shape, theirs.shape, sep="\n")
print(torch.allclose(ours, theirs, atol=1e-6))

# %% tags=["hide"]
assert ours.shape == theirs.shape == (2, 10, 4)
assert (ours - theirs).abs().max() > 0.01
swapped = rnn_by_hand(x.transpose(0, 1), *weights_of(rnn)).transpose(0, 1)
assert torch.allclose(swapped, theirs, atol=1e-6)

# %% [markdown]
# Las formas coinciden, pero los números no. Acabamos de cometer el error más típico con
# las capas recurrentes, y nada nos ha avisado. Por defecto, PyTorch espera el *tiempo*
# en el primer eje, de modo que tomó nuestras dos secuencias de diez pasos por diez
# secuencias de dos. Un modelo con este fallo se entrena como si nada, pero su estado
# pasa de un ejemplo a otro, y no de una hora a la siguiente.
#
# Se arregla con `batch_first=True`.

# %%
rnn = nn.RNN(input_size=1, hidden_size=4, batch_first=True)

ours = rnn_by_hand(x, *weights_of(rnn))
theirs, _ = rnn(x)  # (2, 10, 4): el estado tras cada paso
print(torch.allclose(ours, theirs, atol=1e-6))

# %% tags=["hide"]
assert torch.allclose(ours, theirs, atol=1e-6)

# %% [markdown]
# Ahora sí: `nn.RNN` es tu bucle, solo que más rápido.
#
# ## Por qué se borra el pasado
#
# Para entrenar la red, se despliega y se retropropaga como siempre. A esto se le llama
# **retropropagación a través del tiempo**, aunque tras el nombre no hay ningún
# algoritmo nuevo. Lo nuevo es la profundidad: una semana de lecturas horarias se
# despliega en 168 capas.
#
# Supón que una de las primeras entradas influye en la respuesta. Para que la red lo
# descubra, el gradiente tiene que desandar todos los pasos intermedios. Con una sola
# unidad, de peso recurrente $w$, la regla de la cadena da
#
# $$
# \frac{\partial h_T}{\partial h_t} = \prod_{k=t+1}^{T} w \, (1 - h_k^2)
# $$
#
# donde $1 - h_k^2$ es la pendiente de la tanh, que nunca pasa de 1. Hay un factor por
# paso, y los productos largos no perdonan. Mira lo que ocurre cuando todos los factores
# son iguales:

# %%
print("factor", f"{'1 día':>10}", f"{'1 semana':>10}")
for factor in (0.5, 0.9, 1.0, 1.1):
    print(f"{factor:6} {factor**24:10.1e} {factor**168:10.1e}")

# %% tags=["hide"]
after_a_week = [1 / 0.9**168 / 1e6, 1.1**168 / 1e6]


def one_unit(w, inputs):
    inputs = inputs.requires_grad_()
    weights = torch.tensor([[1.0]]), torch.tensor([[w]])
    last = rnn_by_hand(inputs[None, :, None], *weights, 0)[0, -1, 0]
    return torch.autograd.grad(last, inputs)[0][0].abs()


assert one_unit(0.9, torch.zeros(168)) < 1e-7 and one_unit(1.1, torch.zeros(168)) > 1e6
assert all(one_unit(w, torch.randn(168)) < 1e-7 for w in (1.0, 1.1, 2.0, 4.0))

# %% [markdown]
# Si en cada paso se pierde una décima parte, al cabo de una semana el gradiente se ha
# dividido por {{after_a_week[0]:.0f}} millones. Se ha **desvanecido**: por mucho que
# importe el lunes pasado, los pesos nunca se enterarán. Si se gana una décima parte, se
# multiplica por {{after_a_week[1]:.0f}} millones. Ha **explotado**, y una sola
# actualización puede arruinar los pesos. Con muchas unidades los factores son matrices,
# pero ocurre lo mismo.
#
# La explosión tiene un remedio tosco, que usarás en la próxima lección: si el gradiente
# es demasiado grande, se recorta. El desvanecimiento tiene peor arreglo, porque la
# señal débil del pasado lejano queda tapada por la señal fuerte de hace un momento.
# Necesitamos un camino a través del tiempo cuyo factor pueda mantenerse cerca de 1.
#
# ## La LSTM: una memoria con compuertas
#
# La RNN simple reescribe todo su estado en cada paso. La **LSTM** (de *long short-term
# memory*; Hochreiter y Schmidhuber, 1997) añade un segundo vector, el **estado de
# celda** $c_t$, al que solo le hace *retoques*.
#
# De ellos se encargan las **compuertas**. Una compuerta es una capa pequeña que termina
# en una sigmoide, $\sigma$, así que cada una de sus salidas está entre 0 (cerrada) y 1
# (abierta). Multiplicada por una señal, elemento a elemento ($\odot$), actúa como una
# válvula que la red puede aprender a regular.

# %% tags=["hide-input"] alt="Un paso de una LSTM. El estado de celda recorre la parte superior: se multiplica por la compuerta de olvido y se le suma el producto del candidato y la compuerta de entrada. Su tanh, multiplicada por la compuerta de salida, es el nuevo estado oculto."
draw_lstm_cell("estado de celda", ["olvido", "entrada", "candidato", "salida"])

# %% [markdown]
# Cuatro capas pequeñas reciben los mismos datos: la entrada nueva y el último estado
# oculto. Cada una responde a una pregunta.
#
# La **compuerta de olvido**: ¿cuánto conservo de lo que recordaba? (Pese al nombre, 1
# significa *conservarlo todo*. La añadieron Gers, Schmidhuber y Cummins en 2000).
#
# $$
# f_t = \sigma(W_{xf} x_t + W_{hf} h_{t-1} + b_f)
# $$
#
# El **candidato**: ¿qué podría anotar?
#
# $$
# g_t = \tanh(W_{xg} x_t + W_{hg} h_{t-1} + b_g)
# $$
#
# La **compuerta de entrada**: de eso, ¿cuánto anoto?
#
# $$
# i_t = \sigma(W_{xi} x_t + W_{hi} h_{t-1} + b_i)
# $$
#
# La **compuerta de salida**: ¿qué parte de mi memoria muestro ahora?
#
# $$
# o_t = \sigma(W_{xo} x_t + W_{ho} h_{t-1} + b_o)
# $$
#
# Con esas respuestas, la celda conserva, anota y muestra:
#
# $$
# \begin{aligned}
# c_t &= f_t \odot c_{t-1} + i_t \odot g_t \\
# h_t &= o_t \odot \tanh(c_t)
# \end{aligned}
# $$
#
# En el código, las cuatro capas son un único producto de matrices que luego se parte en
# cuatro. PyTorch las apila en este orden: entrada, olvido, candidato y salida.


# %%
def lstm_by_hand(x, w_x, w_h, bias):
    h = c = torch.zeros(len(x), w_h.shape[1])  # (lote, unidades)
    states = []
    for x_t in x.unbind(dim=1):
        stacked = x_t @ w_x.T + h @ w_h.T + bias  # (lote, 4 * unidades)
        i, f, g, o = stacked.chunk(4, dim=1)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        h = o.sigmoid() * c.tanh()
        states.append(h)
    return torch.stack(states, dim=1)  # (lote, pasos, unidades)


# %% [markdown]
# Hagamos la misma prueba de antes, esta vez sin olvidar `batch_first`:

# %%
lstm = nn.LSTM(input_size=1, hidden_size=4, batch_first=True)

ours = lstm_by_hand(x, *weights_of(lstm))
theirs, _ = lstm(x)  # (2, 10, 4)
print(torch.allclose(ours, theirs, atol=1e-6))

# %% tags=["hide"]
assert ours.shape == (2, 10, 4)
assert torch.allclose(ours, theirs, atol=1e-6)


def reach(forget_bias):
    inputs = torch.zeros(1, 168, 1, requires_grad=True)
    w_x = torch.tensor([[0.0], [0.0], [1.0], [0.0]])
    bias = torch.tensor([0.0, forget_bias, 0.0, 0.0])
    last = lstm_by_hand(inputs, w_x, torch.zeros(4, 1), bias)[0, -1, 0]
    gradient = torch.autograd.grad(last, inputs)[0].ravel()
    return (gradient[0] / gradient[-1]).item()


assert reach(10.0) > 0.99 and reach(0.0) < 1e-30

# %% [markdown]
# Vuelven a coincidir: acabas de escribir una LSTM.
#
# ## De qué sirven las compuertas
#
# Sigue la línea gruesa que cruza el diagrama por arriba. Entre $c_{t-1}$ y $c_t$ no
# atraviesa ninguna matriz de pesos ni ninguna tanh: solo un producto y una suma. Por
# esa línea, el factor del gradiente en cada paso es la propia $f_t$. Una unidad que
# mantenga su compuerta de olvido cerca de 1 lleva un valor hacia delante, y un
# gradiente hacia atrás, casi intactos.
#
# Este **camino aditivo** (*conserva lo que tienes y súmale una corrección*) resultó ser
# una de las grandes ideas del aprendizaje profundo. Las conexiones residuales de las
# ResNet y de los transformers hacen lo mismo, pero de capa en capa.
#
# Eso sí, hay una condición: la compuerta tiene que estar abierta. En la
# [lección 3](03-memory.md) mediremos si lo está.
#
# ## La GRU: dos compuertas
#
# Si conservas el 90 % de lo que recordabas, ¿por qué no llenar el otro 10 % con lo
# nuevo? La **GRU** (de *gated recurrent unit*; Cho y colaboradores, 2014) une las dos
# decisiones en una sola **compuerta de actualización**, $z_t$, y prescinde del estado
# de celda:
#
# $$
# h_t = z_t \odot h_{t-1} + (1 - z_t) \odot n_t
# $$
#
# Aquí $n_t$ es el candidato. Una segunda compuerta, la **de reinicio**, decide qué
# parte del estado anterior se usa para calcularlo. Son, pues, tres capas pequeñas,
# frente a las cuatro de la LSTM y la única de la RNN. Se nota al contar los parámetros:

# %%
sizes = {}
for layer_class in (nn.RNN, nn.GRU, nn.LSTM):
    layer = layer_class(input_size=1, hidden_size=4, batch_first=True)
    sizes[layer_class.__name__] = sum(p.numel() for p in layer.parameters())
print(sizes)

# %% tags=["hide"]
assert list(sizes.values()) == [28, 3 * 28, 4 * 28]

# %% [markdown]
# Los {{sizes[RNN]}} parámetros de la RNN son 4 pesos de entrada, 16 recurrentes y dos
# vectores de sesgo de 4 elementos. La GRU tiene justo el triple y la LSTM, el
# cuádruple. En ninguna de estas cuentas interviene la longitud de la secuencia.
#
# ## Resumen
#
# - Una red recurrente lee paso a paso y lleva consigo un **estado oculto**. Como usa
#   los mismos pesos en todos los pasos, admite secuencias de cualquier longitud.
# - Su gradiente es un producto con un factor por paso, y por eso tiende a
#   **desvanecerse o explotar**.
# - La **LSTM** y la **GRU** añaden un camino cuyo factor es una compuerta que la red
#   puede aprender a dejar abierta.
# - Las capas de PyTorch equivalen a los bucles que has escrito, siempre que indiques
#   `batch_first=True`.
#
# ## Ponte a prueba
#
# <details markdown="1"><summary>Pasas de secuencias de 10 pasos a secuencias de 1000. ¿Qué aumenta?</summary>
#
# El tiempo y la memoria necesaria para entrenar, porque la retropropagación guarda el
# estado de cada paso. El número de parámetros no cambia: todos los pasos comparten los
# pesos.
#
# </details>
#
# <details markdown="1"><summary>Una unidad LSTM tiene la compuerta de olvido en 1 y la de entrada en 0. ¿Qué le pasa a su estado de celda?</summary>
#
# Nada, y de eso se trata: $c_t = 1 \cdot c_{t-1} + 0 \cdot g_t$. Conserva su valor,
# llegue lo que llegue. La compuerta de salida puede ocultarlo o mostrarlo sin
# alterarlo.
#
# </details>
#
# <details markdown="1"><summary>¿Por qué no evitar el desvanecimiento agrandando los pesos recurrentes?</summary>
#
# El factor es $w(1 - h^2)$, y tendría que quedarse cerca de 1 con cualquier entrada. Un
# $w$ mayor lo hace explotar mientras el estado es pequeño y, a la vez, empuja la tanh
# hacia ±1, donde la pendiente es casi 0 y el gradiente vuelve a desvanecerse. Una
# compuerta, en cambio, puede acercarse a 1 sin pasarse nunca. Con muchas unidades, unos
# pesos bien elegidos sí ayudan, y la lección 3 mide hasta dónde.
#
# </details>
#
# <details markdown="1"><summary>¿Cómo notarías que falta batch_first sin escribir la celda a mano?</summary>
#
# Dale al modelo un ejemplo suelto, y luego ese mismo ejemplo al final de un lote. Su
# salida debería ser la misma. Si cambia, hay información circulando de un ejemplo a
# otro.
#
# </details>
#
# **Te toca.** Hemos escrito la RNN y la LSTM, pero no la GRU. En el
# [ejercicio opcional by-hand](../exercises/by-hand.md) la escribes tú, y el calificador
# comprueba cada compuerta.
#
# En la [lección 2](02-forecasting.md) pondremos estas celdas a trabajar con cuatro
# meses de demanda. Si se te escapa algún término, tienes a mano el
# [glosario](../glossary.md).
