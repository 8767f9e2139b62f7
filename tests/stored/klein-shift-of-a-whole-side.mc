[M2] (hashlife)
#R B3/S23:K8*+1,6
#G 2
#C hashlife checkpoint 1 1af5b3779f20d04cb0f3073d9ef40a3e53323f20 574ddbd6bfc7485ab5badd2b3c78e400c4ad2e09
#C hashlife answer 57f04f224109a3b71730b5d92f84d4cf 1 22 -4 -3 8 6
#C hashlife answer 574ddbd6bfc7485ab5badd2b3c78e400 2 17 -4 -3 8 6
$$$$$....*.*$....*$....****$
4 0 0 0 1
$$$$...*$..*$.*$...*$
4 0 0 3 0
....*.*$
4 0 5 0 0
**.*$...*$
4 7 0 0 0
5 2 4 6 8
