# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 3. Medir la memoria
#
# La LSTM tiene fama de recordar durante mucho tiempo. Pero ¿cuánto? ¿Diez pasos? ¿Mil?
# En esta lección no daremos nada por sentado: lo mediremos. Puede que el primer
# resultado te sorprenda.
#
# Al terminar sabrás:
#
# - medir cuánto depende el último estado de una red de cada entrada anterior;
# - explicar por qué una LSTM recién creada olvida casi tan rápido como una RNN simple;
# - alargar su memoria cambiando un solo número;
# - entrenar una red con una pregunta de sí o no, y demostrar para qué sirven sus
#   compuertas;
# - decir qué efecto tiene el entrenamiento sobre la memoria de una red de pronóstico.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

from rnnlab.baselines import weekly_mean
from rnnlab.explore import Frame, Line, Slider, explore
from rnnlab.forecasting import predict
from rnnlab.metrics import rmse
from rnnlab.models import LAYERS, Forecaster
from rnnlab.plots import COLOURS, use_style
from rnnlab.series import TRAIN_HOURS, Scaler, demand
from rnnlab.training import fit
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)
use_style()

# %% [markdown]
# ## ¿Qué significa recordar?
#
# Una red recuerda una entrada si, al cambiar esa entrada, cambia su estado actual. De
# ahí sale un experimento: una LSTM lee 100 pasos de ruido, sumamos 1 a una de las
# entradas y miramos cuánto se mueve el último estado. Para quedarnos con un solo
# número, sumamos sus 32 unidades.
#
# Empezaremos con redes *sin entrenar*. No es un capricho: todo entrenamiento parte de
# una, y solo puede seguir los gradientes que encuentre en ella.

# %%
torch.manual_seed(0)
lstm = LAYERS["lstm"](1, 32, batch_first=True)  # nn.LSTM
noise = torch.randn(1, 100, 1)  # (lote, pasos, entradas)

moved = {}
for back in (0, 10, 50):
    nudged = noise.clone()
    nudged[0, -1 - back] += 1
    change = lstm(nudged)[0][0, -1] - lstm(noise)[0][0, -1]  # (32,)
    moved[back] = abs(change.sum().item())
    print(f"x[{99 - back}] + 1 -> {moved[back]:.0e}")

# %% tags=["hide"]
assert moved[0] > 1e-3 and moved[0] > 10 * moved[10] and moved[50] < 5e-7
precise = nn.LSTM(1, 32, batch_first=True, dtype=torch.float64)
precise.load_state_dict(lstm.state_dict())
pair = noise.double().repeat(2, 1, 1)
pair[1, -51] += 1
assert 0 < precise(pair)[0][:, -1].sum(dim=1).diff().abs() < 1e-9

# %% [markdown]
# Un empujón a la entrada más reciente mueve el estado en {{moved[0]:.2f}}. Diez pasos
# atrás el efecto es mucho menor, y a cincuenta pasos nuestro instrumento ya no sirve:
# un `float32` guarda unas siete cifras, y la diferencia que buscamos se pierde en el
# redondeo. Además, este método exige una ejecución por cada paso.
#
# Hay un instrumento mejor. *Cuánto se mueve la salida si empujo un poco esta entrada*
# es la definición de derivada, y autograd la calcula para las 100 entradas en una sola
# pasada hacia atrás, sin restar números casi iguales. A su valor absoluto lo llamaremos
# **sensibilidad**:
#
# $$
# s_t = \left| \frac{\partial}{\partial x_t} \sum_{j=1}^{32} h_{T,j} \right|
# $$
#
# $T$ es el último paso y $j$ recorre las unidades. Se trata del gradiente de su *suma*,
# no de la norma del jacobiano, que exigiría una pasada hacia atrás por unidad. En una
# suma unas unidades pueden cancelar a otras, así que las curvas saldrán algo
# irregulares.


# %%
def sensitivity(layer, x):
    x = x.clone().requires_grad_()  # (lote, pasos, entradas)
    states, _ = layer(x)  # (lote, pasos, 32)
    (gradient,) = torch.autograd.grad(states[:, -1].sum(), x)
    by_step = gradient[:, :, 0].abs().mean(dim=0)  # (pasos,), de la entrada 0
    return by_step.numpy()[::-1]  # al revés: [k] es k pasos atrás


# %% [markdown]
# Lo que haga una sola red podría ser casualidad, así que cada curva será la media de
# cinco redes, cada una con sus pesos y su ruido. `build` es cualquier función que cree
# una capa.


# %%
def new_layer(kind):
    return LAYERS[kind](1, 32, batch_first=True)


def memory_curve(build, *arguments):
    curves = []
    for seed in range(5):
        torch.manual_seed(seed)
        curves.append(sensitivity(build(*arguments), torch.randn(1, 100, 1)))
    return np.mean(curves, axis=0)  # (100,)


fresh = {key: memory_curve(new_layer, key) for key in LAYERS}

# %% alt="Sensibilidad según los pasos hacia atrás, en escala logarítmica, de una RNN, una LSTM y una GRU sin entrenar. Las tres caen casi por la misma recta, unos veinte órdenes de magnitud."
for name, curve in fresh.items():
    plt.semilogy(curve, color=COLOURS[name], label=name.upper())
plt.xlabel("pasos hacia atrás")
plt.ylabel("sensibilidad")
plt.legend()
plt.show()

# %% tags=["hide"]
at_50 = {key: float(fresh[key][50]) for key in fresh}
kept = {key: float((fresh[key][50] / fresh[key][0]) ** (1 / 50)) for key in fresh}
assert all(0.55 < share < 0.7 for share in kept.values())
assert all(1e-26 < fresh[key][-1] / fresh[key][0] < 1e-16 for key in fresh)

# %% [markdown]
# Fíjate en el eje vertical: avanza en potencias de diez. En un gráfico así, una recta
# significa que en cada paso se pierde la misma fracción. Es el desvanecimiento del
# gradiente de la lección 1, sorprendido en plena acción.
#
# ¡Y a la LSTM le pasa lo mismo! Con cada paso hacia atrás, la RNN conserva cerca del
# {{kept[rnn]:.0%}} de la sensibilidad y la LSTM, cerca del {{kept[lstm]:.0%}}. A
# cincuenta pasos, la RNN ha caído a {{at_50[rnn]:.0e}} y la LSTM, a
# {{at_50[lstm]:.0e}}. ¿Dónde quedó la famosa memoria?
#
# ## La compuerta tiene que estar abierta
#
# El camino aditivo multiplica el estado de celda por la compuerta de olvido en cada
# paso. En una red nueva los pesos son pequeños, de modo que esa compuerta vale casi
# $\sigma(b_f)$. Veamos cuánto vale $b_f$, el sesgo de la compuerta.
#
# PyTorch apila las cuatro compuertas en el orden entrada, olvido, candidato y salida.
# Con $H$ unidades, a la de olvido le tocan las filas `H:2H`, que en nuestro caso son
# `32:64`. Y, como en la lección 1, hay dos vectores de sesgo que se suman.

# %%
forget_bias = (lstm.bias_ih_l0 + lstm.bias_hh_l0)[32:64].detach()  # (32,)
print(forget_bias[:6].numpy().round(2))
print(forget_bias[:6].sigmoid().numpy().round(2))

# %% tags=["hide"]
mean_gate = forget_bias.sigmoid().mean().item()
assert abs(mean_gate - 0.5) < 0.03
assert 0 < lstm.bias_ih_l0.abs().max() <= 32**-0.5


def cell_path_only(even):
    layer = new_layer("lstm")
    nn.init.zeros_(layer.weight_hh_l0)
    for bias in (layer.bias_ih_l0, layer.bias_hh_l0) if even else ():
        nn.init.zeros_(bias[32:64])
    return layer


uneven, halved = (memory_curve(cell_path_only, even) for even in (False, True))
assert abs((halved[50] / halved[0]) ** (1 / 50) - 0.5) < 0.01
assert 100 * uneven[50] < at_50["lstm"] and 10 * halved[50] < uneven[50]

# %% [markdown]
# La primera fila muestra seis de esos sesgos y la segunda, las compuertas que resultan.
# Suele decirse que estos sesgos empiezan en cero, pero solo andan cerca: PyTorch llena
# cada vector al azar, con una distribución uniforme en el intervalo $\pm 1/\sqrt{H}$.
# En promedio, la compuerta queda en {{mean_gate:.2f}}, y el estado de celda **se reduce
# a la mitad en cada paso**. (La curva cae algo más despacio porque algunas compuertas
# empiezan por encima del promedio y parte de la señal viaja también por el estado
# oculto).
#
# El camino existe, pero la compuerta está a medio abrir. El remedio es que su sesgo, el
# *sesgo de olvido*, empiece siendo positivo, como hicieron Gers y colaboradores (2000)
# y confirmaron Jozefowicz y colaboradores (2015). Con un sesgo de 3, la compuerta vale
# $\sigma(3)$, cerca de 0,95.
#
# En una GRU esas mismas filas son las de la compuerta de actualización, que también
# decide cuánto se conserva, así que una función sirve para las dos. Cada vector recibe
# *la mitad* del sesgo: si escribes 3 en ambos, habrás pedido 6.


# %%
def opened_layer(kind, bias):
    layer = new_layer(kind)
    with torch.no_grad():
        layer.bias_ih_l0[32:64] = layer.bias_hh_l0[32:64] = bias / 2
    return layer


biases = [0, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5]
opened = {"lstm": {}, "gru": {}}
for kind in opened:
    opened[kind] = {b: memory_curve(opened_layer, kind, b) for b in biases}

# %% [markdown]
# La figura parte de un sesgo de 1. Antes de mover el control (en un cuaderno, cambia
# `start`), intenta adivinar qué sesgo hace falta para que las curvas queden casi
# horizontales.


# %% tags=["hide-input"] alt="Sensibilidad según los pasos hacia atrás para el sesgo de compuerta elegido. Al subir el sesgo de 0 a 5, las curvas de la LSTM y la GRU se alejan de la curva de la RNN hasta quedar casi horizontales."
def frame(bias):
    shown = {"rnn": fresh["rnn"]} | {key: opened[key][bias] for key in opened}
    lines = [Line(key.upper(), shown[key], COLOURS[key]) for key in shown]
    gate, far = 1 / (1 + np.exp(-bias)), shown["lstm"][50]
    caption = f"Compuerta: {gate:.2f}. LSTM, 50 pasos atrás: {far:.0e}"
    return Frame(np.arange(100), lines, caption=caption)


slider = Slider("Sesgo de la compuerta", biases, start=1)
explore(frame, slider, xlabel="pasos hacia atrás", ylabel="sensibilidad", log=True)

# %% [markdown]
# A medida que se abre la compuerta, las curvas de la LSTM y la GRU se levantan y dejan
# atrás a la RNN. Estos son sus valores a cincuenta pasos.

# %%
print(f"{'sesgo':>5} {'LSTM':>9} {'GRU':>9}")
for setting in (0, 1, 3, 5):
    cut = [opened[key][setting][50] for key in opened]
    print(f"{setting:5} {cut[0]:9.1e} {cut[1]:9.1e}")

# %% tags=["hide"]
far_back = {bias: float(opened["lstm"][bias][50]) for bias in (0, 1, 3)}
powers = float(np.log10(far_back[3] / far_back[0]))
assert far_back[1] > 1e5 * far_back[0] and far_back[3] > 100 * far_back[1]
assert opened["gru"][3][50] > 1e6 * opened["gru"][0][50]
assert opened["lstm"][5][90:].mean() > 2 * opened["lstm"][5][:10].mean()
assert 0.1 < far_back[0] / at_50["rnn"] < 10
newest = {bias: float(opened["gru"][bias][0]) for bias in (0, 5)}
assert newest[5] < newest[0] / 10
assert np.ptp(np.log10(opened["gru"][5])) < 1
assert all(opened[key][5][90:].mean() > opened[key][5][:10].mean() / 10 for key in opened)

# %% [markdown]
# En la primera fila el sesgo es exactamente 0, en vez de los pequeños valores
# aleatorios de PyTorch, y por eso no coincide del todo con nuestra primera medición.
# Ahí la LSTM olvida tan rápido como la RNN simple. Con sesgo 1, su sensibilidad sube a
# {{far_back[1]:.0e}}, y con sesgo 3, a {{far_back[3]:.0e}}: unos {{powers:.0f}} órdenes
# de magnitud en total, con solo cambiar un número. La GRU responde igual.
#
# Ahora bien, recordar tiene un precio. Con sesgo 5, la curva de la GRU es horizontal,
# pero empieza más abajo: la sensibilidad a la entrada más reciente es de
# {{newest[5]:.3f}}, cuando con sesgo 0 era de {{newest[0]:.2f}}. Una compuerta que
# conserva el 99 % del estado anterior solo deja entrar el 1 % de lo nuevo. Y una curva
# horizontal significa que lo ocurrido hace cien pasos pesa tanto como lo de hace un
# instante, algo que no conviene a todas las tareas. Con ese mismo sesgo, la curva de la
# LSTM llega incluso a subir: las entradas más antiguas son las que más pesan.
#
# ## Para qué sirve una compuerta
#
# Dan ganas de concluir que solo una compuerta da una memoria larga. Pero la RNN simple
# tiene su propio ajuste. Su gradiente atraviesa $W_{hh}$ en cada paso, y la matriz
# inicial de PyTorch encoge lo que multiplica. Una matriz **ortogonal** gira un vector
# sin cambiar su longitud. Partamos de una así.


# %%
def orthogonal_rnn():
    layer = new_layer("rnn")
    nn.init.orthogonal_(layer.weight_hh_l0)
    return layer


turned = memory_curve(orthogonal_rnn)
print(f"{fresh['rnn'][50]:.0e} -> {turned[50]:.0e}")

# %% tags=["hide"]
turned_50, gru_50 = float(turned[50]), float(opened["gru"][3][50])
assert turned_50 > 1e6 * at_50["rnn"] and 0.2 < turned_50 / gru_50 < 5

# %% [markdown]
# Sin ninguna compuerta, la sensibilidad a cincuenta pasos es de {{turned_50:.0e}},
# parecida al {{gru_50:.0e}} de una GRU con sesgo 3. Entonces, ¿qué aporta una
# compuerta? Que se calcula *a partir de la entrada*, de modo que puede guardar un paso
# e ignorar el siguiente.
#
# Esta tarea premia justo eso. Una red lee 30 números al azar. Una segunda entrada marca
# uno de ellos, cada vez en un lugar distinto. Al final debe responder: *¿era positivo
# el número marcado?*


# %%
def marked_batch(n):
    numbers = torch.randn(n, 30)
    marks = torch.eye(30)[torch.randint(30, (n,))]  # un solo 1 por fila
    answers = (numbers * marks).sum(dim=1) > 0
    sequences = torch.stack([numbers, marks], dim=-1)  # (n, 30, 2)
    return sequences, answers.float()


# %% [markdown]
# Una pregunta de sí o no pide otra pérdida. La red sigue dando un solo número, el
# **logit** $z$, y leemos $\sigma(z)$ como su probabilidad de *sí*. La **pérdida
# logística** es el logaritmo, cambiado de signo, de la probabilidad que dio a la
# respuesta correcta. La versión de PyTorch recibe el propio logit, y etiquetas que
# valen 1 para el sí y 0 para el no. Aquí la respuesta es sí:

# %%
logistic_loss = nn.BCEWithLogitsLoss()
yes = torch.tensor(1.0)
costs = {z: logistic_loss(torch.tensor(z), yes) for z in (-3.0, 0.0, 3.0)}

# %%
print("logit   P(sí)  pérdida")
for logit, cost in costs.items():
    print(f"{logit:5.0f} {1 / (1 + np.exp(-logit)):7.2f} {cost:8.2f}")

# %% [markdown]
# Equivocarse con seguridad sale caro, encogerse de hombros cuesta $\ln 2$ y acertar con
# seguridad es casi gratis. La red responde que sí cuando su logit es mayor que 0, y su
# **exactitud** es la proporción de respuestas correctas.
#
# Podemos fabricar tantos datos como queramos, así que no hay épocas. Cada paso usa un
# lote nuevo, que además es un examen justo, porque la red nunca lo ha visto. Eso
# permite la **parada temprana**: terminar en cuanto la tarea esté aprendida, y rendirse
# al llegar a un límite. Un lote puede salir bien por suerte, así que juzgamos por los
# diez últimos.


# %%
def learn_marks(model, limit=800):
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    hits = []
    for _ in range(limit):
        sequences, answers = marked_batch(64)
        logits = model(sequences)  # (64,)
        optimiser.zero_grad()
        logistic_loss(logits, answers).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        hits.append(((logits > 0) == answers).float().mean().item())
        if len(hits) >= 10 and np.mean(hits[-10:]) >= 0.95:
            break
    return hits


# %% [markdown]
# Tres competidoras parten de una memoria larga: la RNN ortogonal, una GRU con sesgo 3 y
# esa misma GRU con las compuertas *a ciegas*. Mantenemos en cero los pesos de entrada
# de sus dos compuertas, las filas `0:64`: siguen aprendiendo, pero no ven el paso que
# están dejando entrar.


# %%
def contestant(kind, blind=False):
    model = Forecaster(kind, inputs=2)
    layer = model.recurrent
    if kind == "rnn":
        nn.init.orthogonal_(layer.weight_hh_l0)
    else:
        for bias in (layer.bias_ih_l0, layer.bias_hh_l0):
            nn.init.constant_(bias[32:64], 1.5)
    if blind:
        nn.init.zeros_(layer.weight_ih_l0[:64])
        free = torch.arange(96)[:, None] >= 64  # las filas que pueden aprender
        layer.weight_ih_l0.register_hook(lambda gradient: gradient * free)
    return model


# %%
entries = {"rnn": ("rnn",), "gru": ("gru",), "blind": ("gru", True)}
progress = {key: [] for key in entries}
for entry, settings in entries.items():
    for seed in range(3):
        torch.manual_seed(seed)
        progress[entry].append(learn_marks(contestant(*settings)))

# %% alt="Exactitud durante el entrenamiento, con tres semillas por red. La GRU es la primera en subir al 95 %. La GRU a ciegas también llega, en cerca del doble de pasos. La RNN ortogonal sigue cerca del 50 % durante los 800 pasos."
legend = {"gru": "GRU", "blind": "GRU a ciegas", "rnn": "RNN ortogonal"}
shades = COLOURS | {"blind": COLOURS["naive"]}
for name, label in legend.items():
    for run in progress[name]:
        last_ten = np.convolve(run, np.ones(10) / 10, mode="valid")
        taken = range(10, len(run) + 1)
        (line,) = plt.plot(taken, last_ten, color=shades[name], lw=1)
    line.set_label(label)
plt.xlabel("paso de entrenamiento")
plt.ylabel("exactitud")
plt.yticks([0.5, 0.75, 1])
plt.figlegend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["hide"]
needed = {key: sorted(len(run) for run in progress[key]) for key in progress}
slowest, late = needed["gru"][-1], needed["blind"]
stuck = float(np.mean([run[-50:] for run in progress["rnn"]]))
assert slowest < 380 and slowest < late[0] and late[-1] < 800
assert 1.5 < np.mean(late) / np.mean(needed["gru"]) < 3
assert needed["rnn"] == [800] * 3 and stuck < 0.65
assert logistic_loss(torch.tensor(-100.0), torch.tensor(-1.0)) < -99

# %% [markdown]
# La GRU termina en {{slowest}} pasos como mucho, con las tres semillas. La GRU a
# ciegas, a la que no le falta nada más, también lo logra, pero tarda entre {{late[0]}}
# y {{late[2]}}. Que las compuertas vean la entrada ayuda, pero no es imprescindible.
# (Nuestra conjetura es que el candidato, que sí ve la marca, aprende a callar cuando no
# está). **Una compuerta deja que la entrada decida qué se conserva**, y aquí eso reduce
# el entrenamiento más o menos a la mitad.
#
# Tras 800 pasos, la RNN acierta el {{stuck:.0%}}, cuando al azar se acierta el 50 %. No
# lo leas como un *nunca*: con un límite de {{slowest}} pasos, también habríamos
# descartado la GRU a ciegas. Un límite solo muestra lo que no se ha aprendido
# *todavía*.
#
# ## Después de entrenar
#
# Las sensibilidades que hemos medido son las del punto de partida del entrenamiento. ¿Y
# las del punto de llegada? Tomemos las redes de la lección 2, con los sesgos que trae
# PyTorch, y midamos cada una antes y después de que aprenda. Ahora las entradas son las
# ventanas de 48 horas de los días de prueba, y medimos la sensibilidad a la demanda de
# cada hora.

# %%
values = demand()
scaler = Scaler.fit(values[:TRAIN_HOURS])
scaled = scaler.standardise(values)
x, y = training_set(scaled[:TRAIN_HOURS])  # (2352, 48, 5), (2352,)
test = np.arange(TRAIN_HOURS, len(values))
x_test = windows_before(scaled, test)  # (480, 48, 5)

# %% [markdown]
# De nuevo, cinco semillas para cada una de las dos redes.

# %%
before, after, trained = ({"rnn": [], "lstm": []} for _ in range(3))
for kind in trained:
    for seed in range(5):
        torch.manual_seed(seed)
        model = Forecaster(kind)
        before[kind].append(sensitivity(model.recurrent, x_test))
        fit(model, x, y)
        after[kind].append(sensitivity(model.recurrent, x_test))
        trained[kind].append(model)

# %% alt="Sensibilidad según las horas hacia atrás de cinco RNN y cinco LSTM, con línea gris discontinua antes de entrenar y continua de color después. El entrenamiento eleva las curvas varios órdenes de magnitud, pero siguen cayendo. Las RNN se abren en abanico; las LSTM van juntas."
_, panels = plt.subplots(1, 2, sharey=True)
for ax, name in zip(panels, trained, strict=True):
    grey = {"color": COLOURS["naive"], "linewidth": 1}
    dashed = ax.semilogy(np.transpose(before[name]), "--", **grey)
    solid = ax.semilogy(np.transpose(after[name]), color=COLOURS[name])
    ax.set(title=name.upper(), xlabel="horas hacia atrás", xticks=[0, 24, 48])
panels[0].set_ylabel("sensibilidad")
panels[1].legend([solid[0], dashed[0]], ["después", "antes"], loc="lower left")
plt.show()

# %% tags=["hide"]
day_back = {
    key: [float(np.median(stage[key], axis=0)[24]) for stage in (before, after)] for key in trained
}
faded = {key: float(np.median([s[0] / s[24] for s in after[key]])) for key in trained}
fan = {key: np.ptp(np.log10(np.array(after[key])[:, -1])) for key in trained}
assert all(end > 50 * start for start, end in day_back.values())
assert faded["lstm"] > 30 and faded["rnn"] > 5
assert day_back["rnn"][1] > day_back["lstm"][1] / 5 and fan["rnn"] > 1.5 * fan["lstm"]

# %% [markdown]
# El entrenamiento alarga la memoria. A un día de distancia, la sensibilidad mediana de
# las LSTM sube de {{day_back[lstm][0]:.0e}} a {{day_back[lstm][1]:.0e}}. La de las RNN
# simples también sube, de {{day_back[rnn][0]:.0e}} a {{day_back[rnn][1]:.0e}}, aunque
# en su caso depende mucho más de la semilla. Nada de esto indica que la LSTM ganara en
# la lección 2 por ver más lejos.
#
# Con todo, las curvas siguen cayendo. Una LSTM entrenada típica es unas
# {{faded[lstm]:.0f}} veces más sensible a la última hora que a la misma hora de ayer.
# Si eso es cierto, deberíamos poder descartar la mitad más antigua de cada ventana casi
# sin notarlo. Probemos: una red recurrente admite cualquier longitud, así que no hay
# que volver a entrenar.


# %%
def lstm_error(windows):
    forecasts = [predict(net, windows) for net in trained["lstm"]]
    return np.mean([rmse(scaler.restore(one), values[test]) for one in forecasts])


lstm_rmse = {}
for hours in (48, 24, 12, 3):
    lstm_rmse[hours] = lstm_error(x_test[:, -hours:])
    print(f"{hours:2} h  RMSE {lstm_rmse[hours]:.2f}")

# %% tags=["hide"]
assert abs(lstm_rmse[24] - lstm_rmse[48]) < 0.03
assert lstm_rmse[3] > lstm_rmse[48] + 0.5

# %% [markdown]
# Las curvas decían la verdad. Con 24 horas, las LSTM obtienen {{lstm_rmse[24]:.2f}},
# frente a {{lstm_rmse[48]:.2f}} con las 48. Con 3 horas el error se dispara a
# {{lstm_rmse[3]:.2f}}, así que parece que dependen de la demanda reciente.
#
# Pero al recortar la ventana quitamos dos cosas: las lecturas y los *pasos*. El estado
# parte de cero, y en el entrenamiento siempre tuvo 48 pasos para arrancar. Conservemos,
# pues, los pasos y quitemos solo las novedades. En lugar de cada lectura pondremos la
# media de los días de entrenamiento a esa hora de la semana, que no dice nada de este
# día en particular.

# %%
usual = weekly_mean(scaled[:TRAIN_HOURS], np.arange(len(values)))
x_usual = windows_before(usual, test)  # (480, 48, 5)
no_news = lstm_error(x_usual)
print(f"RMSE {no_news:.2f}")

# %% tags=["hide"]
no_news_cost = round(no_news, 2) - round(lstm_rmse[48], 2)
assert 0 < no_news_cost < 0.15
warmed_up = lstm_error(torch.cat([x_usual[:, :-3], x_test[:, -3:]], dim=1))
assert abs(warmed_up - lstm_rmse[48]) < 0.15

# %% [markdown]
# Sin una sola lectura real, las LSTM obtienen {{no_news:.2f}}. Las novedades solo
# valían {{no_news_cost:.2f}}, y aquel {{lstm_rmse[3]:.2f}} venía de un estado sin
# tiempo de **calentamiento**: si a esas mismas tres horas reales les antepones 45 horas
# promedio, el error es de {{warmed_up:.2f}}. Encaja con la forma en que hicimos esta
# ciudad, donde la fecha dice todo lo que se puede saber. **La ventana es lo que una red
# puede recordar, no lo que necesita.**
#
# ## Resumen
#
# - La **sensibilidad**, el gradiente del último estado respecto de cada entrada, mide
#   la memoria con una sola pasada hacia atrás.
# - Recién creadas, la LSTM y la GRU olvidan casi tan rápido como una RNN simple, porque
#   sus compuertas nacen medio cerradas.
# - Un **sesgo de compuerta** positivo las abre, y unos pesos ortogonales hacen otro
#   tanto por la RNN simple. Una compuerta deja además que la entrada decida qué se
#   conserva, y con eso nuestra tarea se aprendió antes.
# - Para una pregunta de sí o no, entrena un **logit** con la **pérdida logística**.
#   Decide la **parada temprana** con varios lotes nuevos, no con uno.
# - El entrenamiento alargó la memoria de nuestras redes de pronóstico. Necesitan pasos
#   de **calentamiento**, pero apenas necesitan las lecturas reales.
#
# ## Ponte a prueba
#
# <details markdown="1"><summary>Una compuerta de olvido se mantiene en 0,95. ¿En cuántos pasos se pierde la mitad de un recuerdo?</summary>
#
# Multiplica 0,95 por sí mismo hasta bajar de 0,5: hacen falta 14 pasos. Como regla
# práctica, una compuerta $f$ recuerda durante unos $1/(1-f)$ pasos: 2 si vale 0,5 y 20
# si vale 0,95.
#
# </details>
#
# <details markdown="1"><summary>¿Por qué una sensibilidad diminuta impide aprender, y no solo recordar?</summary>
#
# El gradiente que enseñaría a los pesos a guardar una entrada antigua regresa por el
# mismo camino y se encoge en la misma proporción. Como la red no recuerda, casi no le
# llega ninguna señal de que recordar le convendría.
#
# </details>
#
# <details markdown="1"><summary>¿Una sensibilidad alta demuestra que la red aprovecha bien una entrada?</summary>
#
# No. Nuestras redes con las compuertas abiertas eran sensibles a puro ruido y no habían
# aprendido nada. La sensibilidad indica que el camino está abierto; solo el resultado
# en una tarea dice si por él circula algo útil.
#
# </details>
#
# <details markdown="1"><summary>Tus etiquetas son −1 y +1, y se las pasas tal cual a la pérdida logística. ¿Qué ocurre?</summary>
#
# PyTorch no protesta, pero su fórmula está pensada para 0 y 1. Con una etiqueta de −1
# la pérdida no tiene fondo: sigue bajando mientras baje el logit, así que a la red le
# conviene gritar que *no*. Una pérdida negativa delata el error. Convierte antes las
# etiquetas.
#
# </details>
#
# <details markdown="1"><summary>Usas las filas 32:64 en una LSTM de 64 unidades. ¿Qué has modificado?</summary>
#
# La mitad de la compuerta de *entrada*, que ahora ocupa las filas `0:64`. La de olvido
# pasó a `64:128` y sigue intacta. No salta ningún error, así que calcula las filas a
# partir del tamaño de la capa.
#
# </details>
#
# **Te toca.** Un camino abierto es solo una promesa, y hay dos ejercicios para ponerla
# a prueba. En [el de la memoria](../exercises/memory.md) buscarás a partir de qué
# longitud una red deja de aprender. En [el del sesgo de
# olvido](../exercises/forget-bias.md) averiguarás si abrir la compuerta mejora un
# pronóstico. Luego, en la [lección 4](04-tomorrow.md), pronosticaremos un día entero de
# una vez.
