import random
import numpy as np
from solver.engine.evaluation import *
from solver.engine.jit import record
# name: (initial, sigma)
P=dict(joined=(3,2),movable=(12,5),floor=(10,8),parent=(30,8),lower=(30,8),higher=(36,8),hidden=(10,5),equal=(0,4),inverted=(0,4),hparent=(0,4),
 s_floor=(0,6),s_parent=(0,4),s_broken=(0,5),k_floor=(0,8),k_broken=(0,8),a_broken=(0,6),a_parent=(0,5),
 l_floor=(8,4),l_parent=(6,3),l_broken=(12,4),l_hidden=(0,3),l_king=(0,5),l_higher=(0,3),bend=(100,30),knee=(25,10),space=(20,10),
 p_joined=(0,5),p_parent=(0,5),p_higher=(0,3),
 step=(4,4),idle=(16,20),repeat=(8,8),q0=(2,.5),q1=(1,.3),q2=(1,.3),q3=(1,.3),q4=(1,.3),q5=(1,.3),quota=(6,.5),shake=(.7,.2))
names=list(P); x0=np.array([P[n][0] for n in names],float); sig=np.array([P[n][1] for n in names],float)
NS=names.index('step')
def style(x,attempt,rows=5,growth=1.4,detail=None,bound=1,every=None):
    x=x.copy(); w=dict(zip(names,x))
    if attempt:
        r=random.Random(attempt); x[:NS]+=sig[:NS]*np.array([r.uniform(-1.7,1.7) for _ in range(NS)])*w['shake']; w=dict(zip(names,x))
    s=record(STYLE); rk=np.arange(16); sl=(rk-7)/6; K=rk==13; A=rk==1
    br=w['s_broken']*sl+w['k_broken']*K+w['a_broken']*A; h=w['hidden']
    c=np.zeros((16,16)); l=np.zeros((16,16)); p=np.zeros((16,16))
    c[0]=w['joined']; c[1]=w['movable']; c[2]=w['floor']+w['s_floor']*sl+w['k_floor']*K; c[3]=w['parent']+w['s_parent']*sl+w['a_parent']*A
    c[4]=w['lower']+br; c[5]=w['higher']+br; c[6]=c[4]+h; c[7]=c[5]+h; c[8]=c[5]+w['equal']; c[9]=c[8]+h; c[10]=c[6]+w['hparent']; c[11]=c[5]+w['inverted']; c[12]=c[11]+h
    l[2]=w['l_floor']+w['l_king']*K; l[3]=w['l_parent']; l[4:]=w['l_broken']+w['l_king']*K; l[[6,7,9,10,12]]+=w['l_hidden']; l[[5,7,8,9,11,12]]+=w['l_higher']
    l[2:]=np.maximum(l[2:],1)
    p[:2]=w['p_joined']; p[3]=w['p_parent']; p[[5,8,11]]=w['p_higher']
    s.cost=c.ravel().round(); s.load=l.ravel().round(); s.preview=p.ravel().round()
    ld=np.arange(MAX_LOAD); s.curve=(w['bend']*ld/(ld+max(w['knee'],1))+w['space']*(ld>0)).round()
    d=np.full((16,16),0xffffff); detail=(2,0,2)[attempt%3] if detail is None else detail
    d[:4]=[0xff,0xff,0xffffff,0xffff][detail]
    s.detail=d.ravel(); s.step=round(w['step']); s.idle=max(0,round(w['idle'])); s.repeat=max(0,round(w['repeat'])); s.bound=bound
    s.every_move=attempt%4==3 if every is None else every
    q=min(2**w['quota']*growth**min(attempt,100),50000)
    s.quota=[max(4,int(q*2**(w[f'q{min(i,5)}']-1))) for i in range(8)]; s.size=s.quota[np.minimum(np.arange(rows+1),7)].sum()+2
    return s
FIT={'joined': -3.93, 'movable': 50, 'floor': 2.18, 'parent': 98.37, 'lower': 72.46, 'higher': 65.28, 'hidden': 28.25, 'equal': 29.09, 'inverted': 4.68, 'hparent': -4.08, 's_floor': -18.85, 's_parent': -5.41, 's_broken': 10.34, 'k_floor': -4.45, 'k_broken': -6.01, 'a_broken': -30.7, 'a_parent': -14.82, 'l_floor': 1.35, 'l_parent': 14.23, 'l_broken': 0.27, 'l_hidden': -0.79, 'l_king': 29.86, 'l_higher': -4.94, 'bend': 101.31, 'knee': 23.17, 'space': 37.53, 'p_joined': 5.64, 'p_parent': -5.87, 'p_higher': -4.65, 'step': -3.2, 'idle': 40.66, 'repeat': 22.75, 'q0': 2.73, 'q1': 1.2, 'q2': 1.37, 'q3': 0.95, 'q4': 0.68, 'q5': 0.67, 'quota': 6.12, 'shake': 1.05}
def style_for(rules,attempt,pruning):
    return style(np.array([FIT[n] for n in names]),attempt,-(-rules.cards//rules.columns),bound=int(pruning))
